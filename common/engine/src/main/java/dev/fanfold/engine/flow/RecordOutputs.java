package dev.fanfold.engine.flow;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Emitter;
import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.write.Parts;
import dev.fanfold.engine.shuffle.PairSink;
import dev.fanfold.table.record.RecordEncoder;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.write.Routes;
import dev.fanfold.table.write.Shape;
import dev.fanfold.table.write.TableWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a job writes its records to. All their rows, and its plain lines, go through one sink, so that a
 * skipped record leaves nothing in any of them. There a pair is a table's number and a routed row.
 *
 * <p>One table is written as its rows come. The others share one sorter and are written at the task's end, a folder at
 * a time, so neither memory nor open files grow with their number.
 */
final class RecordOutputs {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");
    private static final String LAST_STAGE_ONLY = "Only the steps of a job's last stage can emit to a named output.";

    /** The key of a plain line. */
    static final Text LINE = new Text();

    private final JobDefinition job;
    private final List<Target> targets = new ArrayList<>();
    private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private @Nullable PairSink sink;

    /** {@code root} is the table's folder, as {@link Parts} takes it. */
    private record Target(String root, Shape shape, boolean partitioned) {}

    RecordOutputs(JobDefinition job) {
        this.job = job;
    }

    <R extends Record> Emitter<R> addMain(dev.fanfold.api.Output<R> output) {
        return add("", output);
    }

    <R extends Record> Emitter<R> addNamed(String name, dev.fanfold.api.Output<R> output) {
        return add(claimFolder(name), output);
    }

    String claimFolder(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new UsageException(
                    "An output's name has up to 100 letters, digits, dots, '-' and '_', and starts with"
                            + " a letter or digit, unlike " + Messages.quote(name) + ".");
        }
        if (!names.add(name)) {
            throw new UsageException("The job has two outputs called '" + name + "'. Keep the first one's emitter.");
        }
        if (job.writesStream()) {
            throw new UsageException(
                    "The output '" + name + "' is a folder, so the job needs an output directory. Add -o DIR.");
        }
        return name + "/";
    }

    /** Refuses named outputs in a job whose last stage has no steps. */
    void requireNone() {
        if (!targets.isEmpty()) {
            throw new UsageException(LAST_STAGE_ONLY + " Go on from the pairs with entries(), and emit there.");
        }
    }

    /** Runs the last stage's steps. If they write plain lines, {@code lines} takes those, as pairs of a {@link #LINE}. */
    void run(StageIo io, Output output, @Nullable PairSink lines, Feed<PairSink> steps) throws Exception {
        if (targets.isEmpty() && lines != null) {
            steps.run(io, Emitters.guarded(io, lines));
            return;
        }
        Tables tables = new Tables(output.parts(), lines);
        PairSink guarded = Emitters.guarded(io, tables);
        sink = guarded;
        try {
            steps.run(io, guarded);
        } finally {
            sink = null;
        }
        tables.finish();
    }

    private <R extends Record> Emitter<R> add(String root, dev.fanfold.api.Output<R> output) {
        RecordEncoder encoder = new RecordEncoder(output);
        boolean partitioned = !output.partitions().isEmpty();
        TableWriter.requireDirectory(job, encoder.shape().format(), partitioned);
        Text number = OrderedLongs.append(targets.size(), new TextBuilder()).text();
        targets.add(new Target(root, encoder.shape(), partitioned));
        TextBuilder row = new TextBuilder();
        return record -> {
            if (sink != null) {
                encoder.append(requireNonNull(record, "An output takes no null record."), row.clear());
                sink.put(number, row.text());
            } else if (job.task().stage() > 0) {
                throw new UsageException(LAST_STAGE_ONLY + " Send the record through the shuffle, and emit it there.");
            }
        };
    }

    /** One task's files. */
    private final class Tables implements PairSink {
        private final Parts parts;
        private final @Nullable PairSink lines;
        private final boolean[] written = new boolean[targets.size()];
        private final Text folder = new Text();
        private final Text row = new Text();
        private final TextBuilder place = new TextBuilder();
        private Hooks.@Nullable Grouper sorter;
        private @Nullable TableWriter open;

        /** The table that needs no sorting, or -1. */
        private int direct = -1;

        Tables(Parts parts, @Nullable PairSink lines) {
            this.parts = parts;
            this.lines = lines;
            for (int i = 0; i < targets.size() && lines == null; i++) {
                if (!targets.get(i).partitioned()
                        && (direct < 0 || targets.get(i).root().isEmpty())) {
                    direct = i;
                }
            }
        }

        @Override
        public void put(Text number, Text routed) {
            if (number.isEmpty()) {
                requireNonNull(lines).put(number, routed);
                return;
            }
            Routes.split(routed, folder, row);
            if (OrderedLongs.read(number, 0) == direct) {
                (open != null ? open : start(direct, "")).write(row);
                return;
            }
            if (sorter == null) {
                sorter = job.newGrouper();
            }
            sorter.put(place.clear().append(number).append(folder).text(), row);
        }

        void finish() {
            place.clear();
            if (sorter != null) {
                sorter.drain((key, sorted) -> {
                    if (!key.equals(place.text())) {
                        place.clear().append(key);
                        folder.set(key, OrderedLongs.sizeAt(key, 0), key.length());
                        start((int) OrderedLongs.read(key, 0), folder.toString());
                    }
                    requireNonNull(open).write(sorted);
                });
            }
            // A table without rows still has its columns, which one part is enough to show.
            for (int i = 0; i < written.length && job.task().index() == 0; i++) {
                if (!written[i] && !targets.get(i).partitioned()) {
                    start(i, "");
                }
            }
            finishFolder();
        }

        private TableWriter start(int number, String partition) {
            finishFolder();
            Target target = targets.get(number);
            written[number] = true;
            open = new TableWriter(target.shape(), parts, target.root() + partition, null);
            return open;
        }

        private void finishFolder() {
            if (open != null) {
                open.finish();
            }
        }
    }
}
