package dev.fanfold.jobs.stream;

import dev.fanfold.api.Flow;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Split;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.Option;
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
    private final Arguments arguments;
    private final PairFormat format;
    private final int partitionFields;

    PlainDialect(Plan plan) {
        this.plan = plan;
        arguments = Arguments.of(plan);
        partitionFields = StreamOptions.partitionFields(arguments);
        format = new PairFormat(Separator.TAB, StreamOptions.keyFields(arguments), true);
    }

    @Override
    public Reduction reduction() {
        if (arguments.has(StreamOptions.REDUCER)) {
            return Reduction.SHUFFLE;
        }
        return arguments.get(StreamOptions.ONE_HEADER) ? Reduction.ONE_HEADER : Reduction.NONE;
    }

    @Override
    public @Nullable Command command(Option<String> role) {
        return arguments.has(role) ? ShellCommand.of(arguments, role) : null;
    }

    @Override
    public Flow<Split> splits() {
        return arguments.get(StreamOptions.HEADER) ? Hooks.of(plan).read(Hooks.MAIN, new TableSplits()) : plan.splits();
    }

    @Override
    public boolean mapsEmptyFiles() {
        return false;
    }

    @Override
    public void writeMapInput(Split split, InputStream in, LineWriter mapper) throws IOException {
        if (split instanceof TableSplit rows) {
            rows.writeUnderHeader(in, mapper);
            return;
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
        List<KeySpec> keys = new ArrayList<>(arguments.all(StreamOptions.SORT_KEY));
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
}
