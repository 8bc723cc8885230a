package dev.fanfold.jobs.stream;

import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.api.unstable.describe.Option.Trait;
import dev.fanfold.api.unstable.describe.Parsers;
import dev.fanfold.jobs.keys.KeySpec;
import dev.fanfold.jobs.stream.Dialect.Reduction;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/** What {@code hadoop-streaming} tells the stream job: Hadoop's job keys under their current names, and four of its own. */
final class HadoopOptions {
    private static final List<Option<?>> ALL = new ArrayList<>();

    static final Option<Reduction> REDUCTION =
            key("reduction", text -> Parsers.oneOf(text, List.of(Reduction.values())));

    // The simple names of Hadoop's classes.
    static final Option<String> INPUT_FORMAT = text("input-format", "TextInputFormat");
    static final Option<String> PARTITIONER = text("partitioner", "");
    static final Option<String> COMPARATOR = text("comparator", "");

    static final Option<Integer> LINES_PER_MAP = count("mapreduce.input.lineinputformat.linespermap", 1);
    static final Option<Integer> MAP_KEY_FIELDS = count("stream.num.map.output.key.fields", 1);
    static final Option<Integer> REDUCE_KEY_FIELDS = count("stream.num.reduce.output.key.fields", 1);
    static final Option<Integer> PARTITION_FIELDS = count("num.key.fields.for.partition", 0);
    static final Option<Boolean> IGNORE_KEY = key("stream.map.input.ignoreKey", Boolean::valueOf);
    static final Option<Boolean> STRICT_EXIT =
            key("stream.non.zero.exit.is.failure", Boolean::valueOf).orElse(true);
    static final Option<String> MAP_INPUT_JOINER = text("stream.map.input.field.separator", "\t");
    static final Option<String> REDUCE_INPUT_JOINER = text("stream.reduce.input.field.separator", "\t");
    static final Option<String> OUTPUT_JOINER = text("mapreduce.output.textoutputformat.separator", "\t");
    static final Option<String> MAP_OUTPUT_SEPARATOR = separator("stream.map.output.field.separator");
    static final Option<String> REDUCE_OUTPUT_SEPARATOR = separator("stream.reduce.output.field.separator");
    static final Option<String> KEY_FIELD_SEPARATOR = separator("mapreduce.map.output.key.field.separator");
    static final Option<String> KEY_VALUE_SEPARATOR =
            separator("mapreduce.input.keyvaluelinerecordreader.key.value.separator");

    // Hadoop reads these two only for its classes that go by fields, so they are parsed only then.
    static final Option<String> COMPARATOR_KEYS = text("mapreduce.partition.keycomparator.options", "");
    static final Option<String> PARTITIONER_KEYS = text("mapreduce.partition.keypartitioner.options", "");

    private HadoopOptions() {}

    static Option<?>[] all() {
        return ALL.toArray(new Option<?>[0]);
    }

    /** Reads the value of {@link #COMPARATOR_KEYS} or {@link #PARTITIONER_KEYS}. */
    static List<KeySpec> keySpecs(Option<String> option, String value) {
        if (value.isBlank()) {
            return List.of();
        }
        List<String> specs = new ArrayList<>();
        String letters = "";
        for (Iterator<String> words = List.of(value.strip().split("\\s+")).iterator(); words.hasNext(); ) {
            String word = words.next();
            if (word.matches("-[nr]+")) {
                letters += word;
            } else if (word.equals("-k") && words.hasNext()) {
                specs.add(words.next());
            } else if (word.startsWith("-k")) {
                specs.add(word.substring(2));
            } else {
                throw new UsageException(option + " takes -k, -n and -r, not '" + word + "'.");
            }
        }
        KeySpec.Options global = new KeySpec.Options(letters.contains("n"), letters.contains("r"), false, false, false);
        return specs.isEmpty()
                ? List.of(KeySpec.leadingFields(KeySpec.END_OF_LINE, global))
                : specs.stream().map(spec -> KeySpec.parse(spec, global)).toList();
    }

    private static Option<String> text(String name, String fallback) {
        return key(name, text -> text).orElse(fallback);
    }

    private static Option<Integer> count(String name, int fallback) {
        return key(name, text -> (int) Parsers.wholeNumber(text, 1, Integer.MAX_VALUE))
                .orElse(fallback);
    }

    private static Option<String> separator(String name) {
        return key(name, HadoopOptions::nonEmpty).orElse("\t");
    }

    private static String nonEmpty(String separator) {
        if (separator.isEmpty()) {
            throw new IllegalArgumentException("A separator cannot be empty.");
        }
        return separator;
    }

    private static <T> Option<T> key(String name, Function<String, T> parser) {
        Option<T> option = Option.parsed("--" + name + " VALUE", parser, "Set by hadoop-streaming.")
                .with(Trait.INTERNAL);
        ALL.add(option);
        return option;
    }
}
