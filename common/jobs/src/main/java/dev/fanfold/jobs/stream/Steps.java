package dev.fanfold.jobs.stream;

import static dev.fanfold.api.Codec.TEXT;

import dev.fanfold.api.Cursor;
import dev.fanfold.api.Emitter;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Pairs;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Split;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.jobs.command.Command;
import dev.fanfold.jobs.command.Commands;
import dev.fanfold.jobs.command.Feed;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The steps of a stream job. A command is started only when it has something to read. */
final class Steps {
    private final Plan plan;
    private final Dialect dialect;
    private final Commands commands;
    private final @Nullable Command mapper;
    private final PairFormat mapOutput;
    private final PairFormat reduceOutput;
    private final ShuffleKeys keys;
    private final boolean raw;

    Steps(Plan plan, Dialect dialect) {
        this.plan = plan;
        this.dialect = dialect;
        commands = new Commands(plan);
        mapper = dialect.command(StreamOptions.MAPPER);
        mapOutput = dialect.mapOutput();
        reduceOutput = dialect.reduceOutput();
        keys = dialect.keys();
        raw = Arguments.of(plan).get(StreamOptions.RAW);
    }

    void define() {
        switch (dialect.reduction()) {
            case NONE ->
                dialect.splits()
                        .map(TEXT, (split, out) -> map(split, lines -> writeResult(lines, mapOutput, "mapper", out)))
                        .writeRaw();
            case ONE_HEADER ->
                OneHeader.define(
                        plan,
                        dialect.splits(),
                        (split, rows) -> map(split, lines -> PrintedTable.read(lines, outputOf("mapper"), rows)));
            case SHUFFLE -> defineShuffle();
            case AGGREGATE -> {
                Aggregate aggregate = new Aggregate(keys, dialect.outputSeparator());
                keys.partition(dialect.splits()
                                .map(TEXT, TEXT, (split, out) -> mapToPairs(split, aggregate.before(out))))
                        .sortValues()
                        .groups()
                        .map(TEXT, aggregate)
                        .write();
            }
        }
    }

    private void defineShuffle() {
        Command combiner = dialect.command(StreamOptions.COMBINER);
        Command reducer = dialect.command(StreamOptions.REDUCER);
        Pairs<Text, Text> pairs = keys.partition(dialect.splits().map(TEXT, TEXT, new ToShuffle()));
        if (combiner != null) {
            pairs = pairs.combineSorted((sorted, out) -> combine(combiner, sorted, out));
        }
        pairs.partitions()
                .map(TEXT, (sorted, out) -> reduce(reducer, sorted, out))
                .writeRaw();
    }

    private void mapToPairs(Split split, PairEmitter<Text, Text> out) throws IOException, InterruptedException {
        Origin origin = mapper == null
                ? Origin.of(split, plan.task())
                : Origin.of("The mapper's output for " + split.file().name(), plan.task());
        map(split, lines -> mapOutput.read(lines, origin, keys.encodingTo(out)));
    }

    private void map(Split split, Commands.Reader reader) throws IOException, InterruptedException {
        try (PushbackInputStream lines = new PushbackInputStream(split.open())) {
            int first = lines.read();
            if (first >= 0) {
                lines.unread(first);
            } else if (!(split.isFirst() && dialect.mapsEmptyFiles())) {
                return;
            }
            if (mapper == null) {
                reader.readFrom(lines);
                return;
            }
            Feed feed = Feed.of(split, stdin -> {
                LineWriter writer = LineWriter.to(stdin);
                if (raw) {
                    writer.copyBytes(lines);
                } else {
                    dialect.writeMapInput(split, lines, writer);
                }
                writer.flush();
            });
            commands.run(mapper, feed, reader);
        }
    }

    private void combine(Command combiner, Cursor<Text, Text> sorted, PairEmitter<Text, Text> out)
            throws InterruptedException {
        if (sorted.next()) {
            commands.run(
                    combiner,
                    feed(sorted, "the output of map task " + plan.task().index()),
                    lines -> reduceOutput.read(lines, outputOf("combiner"), keys.encodingTo(out)));
        }
    }

    private void reduce(@Nullable Command reducer, Cursor<Text, Text> sorted, Emitter<Text> out)
            throws IOException, InterruptedException {
        if (!sorted.next()) {
            return;
        }
        if (reducer == null) {
            writePairs(sorted, dialect.outputSeparator(), LineWriter.to(out));
        } else {
            String place =
                    "partition " + plan.task().index() + " of " + plan.task().parts();
            commands.run(reducer, feed(sorted, place), lines -> writeResult(lines, reduceOutput, "reducer", out));
        }
    }

    private Feed feed(Cursor<Text, Text> sorted, String place) {
        return new Feed(
                place, Map.of(), stdin -> writePairs(sorted, dialect.reduceInputSeparator(), LineWriter.to(stdin)));
    }

    /** Writes the cursor's current pair and all after it. */
    private void writePairs(Cursor<Text, Text> sorted, Text separator, LineWriter writer) throws IOException {
        Text key = new Text();
        Text value = new Text();
        do {
            Text shuffled = sorted.value();
            writer.write(
                    keys.decode(sorted.key(), key), separator, Repeats.value(shuffled, value), Repeats.times(shuffled));
        } while (sorted.next());
        writer.flush();
    }

    private void writeResult(InputStream lines, PairFormat format, String role, Emitter<Text> out) throws IOException {
        LineWriter writer = LineWriter.to(out);
        if (raw) {
            writer.copyBytes(lines);
        } else if (format.verbatim()) {
            writer.copy(lines);
        } else {
            Text separator = dialect.outputSeparator();
            format.read(lines, outputOf(role), (line, key, value) -> writer.write(key, separator, value));
        }
        writer.flush();
    }

    private Origin outputOf(String role) {
        return Origin.of("The " + role + "'s output", plan.task());
    }

    /** One table of repeats serves all splits of a task. */
    private final class ToShuffle implements Mapper<Split, PairEmitter<Text, Text>> {
        private @Nullable Repeats repeats;

        @Override
        public void map(Split split, PairEmitter<Text, Text> out) throws IOException, InterruptedException {
            if (repeats == null) {
                repeats = new Repeats(out);
            }
            mapToPairs(split, repeats);
        }

        @Override
        public void finish(PairEmitter<Text, Text> out) {
            if (repeats != null) {
                repeats.flush();
            }
        }
    }
}
