package dev.fanfold.jobs.stream;

import dev.fanfold.api.Flow;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Split;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.jobs.command.Command;
import dev.fanfold.jobs.command.DirectCommand;
import dev.fanfold.jobs.keys.KeyOrder;
import dev.fanfold.jobs.keys.KeySpec;
import dev.fanfold.jobs.keys.Separator;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The rules of Hadoop Streaming. */
final class HadoopDialect implements Dialect {
    private final Plan plan;
    private final Arguments arguments;
    private final String inputFormat;
    private final PairFormat keyValueInput;

    HadoopDialect(Plan plan) {
        this.plan = plan;
        arguments = Arguments.of(plan);
        inputFormat = arguments.get(HadoopOptions.INPUT_FORMAT);
        keyValueInput = new PairFormat(keyValueSeparator(), 1, false);
        Hooks.of(plan).hadoopFileNames();
        plan.settings().defaultReducers(1);
        if (inputFormat.equals("NLineInputFormat")) {
            plan.settings().linesPerTask(arguments.get(HadoopOptions.LINES_PER_MAP));
        }
    }

    @Override
    public Reduction reduction() {
        return arguments.get(HadoopOptions.REDUCTION);
    }

    @Override
    public @Nullable Command command(Option<String> role) {
        boolean strict = arguments.get(HadoopOptions.STRICT_EXIT);
        return arguments.has(role) ? new DirectCommand(role.name(), arguments.get(role), !strict) : null;
    }

    @Override
    public Flow<Split> splits() {
        return plan.splits();
    }

    @Override
    public boolean mapsEmptyFiles() {
        return !inputFormat.equals("NLineInputFormat");
    }

    @Override
    public void writeMapInput(Split split, InputStream in, LineWriter mapper) throws IOException {
        Origin origin = Origin.of(split, plan.task());
        Text separator = joiner(HadoopOptions.MAP_INPUT_JOINER);
        boolean ignoreKey = Objects.requireNonNullElse(
                arguments.find(HadoopOptions.IGNORE_KEY), inputFormat.equals("TextInputFormat"));
        if (inputFormat.equals("KeyValueTextInputFormat")) {
            keyValueInput.read(in, origin, (line, key, value) -> {
                if (ignoreKey) {
                    mapper.write(value);
                } else {
                    mapper.write(key, separator, value);
                }
            });
            return;
        }
        TextBuilder offset = new TextBuilder();
        for (Lines lines = new Lines(in, true, origin); lines.next(); ) {
            if (ignoreKey) {
                mapper.write(lines.line());
            } else {
                mapper.write(offset.clear().append(lines.offset()).text(), separator, lines.line());
            }
        }
    }

    @Override
    public PairFormat mapOutput() {
        return arguments.has(StreamOptions.MAPPER)
                ? outputOf(HadoopOptions.MAP_OUTPUT_SEPARATOR, HadoopOptions.MAP_KEY_FIELDS)
                : keyValueInput;
    }

    @Override
    public ShuffleKeys keys() {
        Separator separator = separator(HadoopOptions.KEY_FIELD_SEPARATOR);
        List<KeySpec> order = arguments.get(HadoopOptions.COMPARATOR).equals("KeyFieldBasedComparator")
                ? keySpecs(HadoopOptions.COMPARATOR_KEYS)
                : List.of();
        boolean byFields = arguments.get(HadoopOptions.PARTITIONER).equals("KeyFieldBasedPartitioner");
        return new ShuffleKeys(new KeyOrder(order, separator), false, byFields ? fieldHash(separator) : Text::hashCode);
    }

    @Override
    public Text reduceInputSeparator() {
        return joiner(HadoopOptions.REDUCE_INPUT_JOINER);
    }

    @Override
    public PairFormat reduceOutput() {
        return outputOf(HadoopOptions.REDUCE_OUTPUT_SEPARATOR, HadoopOptions.REDUCE_KEY_FIELDS);
    }

    @Override
    public Text outputSeparator() {
        return joiner(HadoopOptions.OUTPUT_JOINER);
    }

    /** Returns the hash of {@code KeyFieldBasedPartitioner}, so that each key lands in the part where Hadoop puts it. */
    private ToIntFunction<Text> fieldHash(Separator separator) {
        int leadingFields = arguments.get(HadoopOptions.PARTITION_FIELDS);
        KeySpec[] specs = (leadingFields > 0
                        ? List.of(KeySpec.leadingFields(leadingFields, KeySpec.Options.NONE))
                        : keySpecs(HadoopOptions.PARTITIONER_KEYS))
                .toArray(new KeySpec[0]);
        if (specs.length == 0) {
            return key -> key.toString().hashCode();
        }
        Text part = new Text();
        return key -> {
            int hash = 0;
            for (KeySpec spec : specs) {
                spec.cut(key, separator, part);
                for (int i = 0; i < part.length(); i++) {
                    hash = 31 * hash + part.byteAt(i);
                }
            }
            return hash;
        };
    }

    private List<KeySpec> keySpecs(Option<String> option) {
        return HadoopOptions.keySpecs(option, arguments.get(option));
    }

    private PairFormat outputOf(Option<String> separator, Option<Integer> keyFields) {
        return new PairFormat(separator(separator), arguments.get(keyFields), false);
    }

    /** Hadoop's {@code KeyValueLineRecordReader} takes the low byte of the first character, and ignores the rest. */
    private Separator keyValueSeparator() {
        char first = arguments.get(HadoopOptions.KEY_VALUE_SEPARATOR).charAt(0);
        return new Separator(new TextBuilder().appendByte(first).text());
    }

    private Separator separator(Option<String> option) {
        return new Separator(arguments.get(option));
    }

    private Text joiner(Option<String> option) {
        return Text.of(arguments.get(option));
    }
}
