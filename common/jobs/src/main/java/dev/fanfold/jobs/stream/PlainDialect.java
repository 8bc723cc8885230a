package dev.fanfold.jobs.stream;

import dev.fanfold.api.Plan;
import dev.fanfold.api.Split;
import dev.fanfold.api.Text;
import dev.fanfold.api.UsageException;
import dev.fanfold.jobs.command.Command;
import dev.fanfold.jobs.command.ShellCommand;
import dev.fanfold.jobs.keys.KeyOrder;
import dev.fanfold.jobs.keys.KeySpec;
import dev.fanfold.jobs.keys.Separator;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules of {@code run stream}: commands run in a shell, and lines pass between them unchanged. */
final class PlainDialect implements Dialect {
    private static final Text NOTHING = new Text();

    private final Plan plan;
    private final PairFormat format;
    private final int partitionFields;

    PlainDialect(Plan plan) {
        this.plan = plan;
        if (!has("mapper") && !has("reducer")) {
            throw new UsageException("The stream job needs --mapper CMD, --reducer CMD or both.");
        }
        if (plan.flag("header") && !has("mapper")) {
            throw new UsageException("--header gives each mapper the file's first line, so it needs --mapper.");
        }
        for (String option : List.of("combiner", "key-fields", "partition-fields", "sort-key")) {
            if (has(option) && !has("reducer")) {
                throw new UsageException("--" + option + " needs --reducer. To only sort, use --reducer cat.");
            }
        }
        partitionFields = Stream.count(plan, "partition-fields", "--", Stream.count(plan, "key-fields", "--", 1));
        int keyFields = Stream.count(plan, "key-fields", "--", partitionFields);
        if (partitionFields > keyFields) {
            throw new UsageException(
                    "--partition-fields " + partitionFields + " is more than --key-fields " + keyFields + ".");
        }
        format = new PairFormat(Separator.TAB, keyFields, true);
    }

    @Override
    public Reduction reduction() {
        return has("reducer") ? Reduction.SHUFFLE : Reduction.NONE;
    }

    @Override
    public @Nullable Command command(String role) {
        return has(role) ? ShellCommand.of(plan, role) : null;
    }

    @Override
    public boolean mapsEmptyFiles() {
        return false;
    }

    @Override
    public void writeMapInput(Split split, InputStream in, LineWriter mapper) throws IOException {
        if (plan.flag("header") && !split.isFirst()) {
            try (InputStream file = split.openFile()) {
                Lines header =
                        new Lines(file, false, Origin.of(split.file().name().toString(), plan.task()));
                header.next();
                mapper.write(header.line());
            }
        }
        for (Lines lines = new Lines(in, false, Origin.of(split, plan.task())); lines.next(); ) {
            mapper.write(lines.line());
        }
    }

    @Override
    public PairFormat mapOutput() {
        return format;
    }

    @Override
    public ShuffleKeys keys() {
        KeyOrder order = new KeyOrder(sortKeys(), Separator.TAB);
        if (order.isEmpty()) {
            return new ShuffleKeys(order, true, null);
        }
        Text group = new Text();
        return new ShuffleKeys(order, true, key -> {
            int hash = group.set(key, 0, Separator.TAB.endOfFields(key, partitionFields))
                    .hashCode();
            // The remainder of the bare hash would depend on only a few bits of each byte.
            return (int) ((hash * 0x9E3779B97F4A7C15L) >>> 33);
        });
    }

    /** Puts the partition fields ahead of any sort key beyond them, so that lines which share them stay together. */
    private List<KeySpec> sortKeys() {
        List<KeySpec> keys = new ArrayList<>();
        for (String spec : plan.params("sort-key")) {
            keys.add(KeySpec.parse(spec, KeySpec.Options.NONE).withinOneFieldByDefault());
        }
        int within = 0;
        while (within < keys.size() && keys.get(within).lastField() <= partitionFields) {
            within++;
        }
        if (within < keys.size() || partitionFields < format.keyFields()) {
            keys.add(within, KeySpec.leadingFields(partitionFields, KeySpec.Options.NONE));
        }
        return keys;
    }

    @Override
    public Text reduceInputSeparator() {
        return NOTHING;
    }

    @Override
    public PairFormat reduceOutput() {
        return format;
    }

    @Override
    public Text outputSeparator() {
        return NOTHING;
    }

    private boolean has(String option) {
        return !plan.params(option).isEmpty();
    }
}
