package dev.fanfold.jobs.stream;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Emitter;
import dev.fanfold.api.Group;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import java.util.function.LongBinaryOperator;

/**
 * Hadoop's {@code aggregate} reducer: a key {@code FUNCTION:name} gives a line of the name and that function of its
 * values. The values must arrive sorted, so that distinct ones are counted without keeping them.
 */
final class Aggregate implements Mapper<Group<Text, Text>, Emitter<Text>> {
    private static final Text HISTOGRAM = Text.of("ValueHistogram:");

    private final ShuffleKeys keys;
    private final Text separator;
    private final Text view = new Text();
    private final TextBuilder line = new TextBuilder();
    private final TextBuilder previous = new TextBuilder();

    Aggregate(ShuffleKeys keys, Text separator) {
        this.keys = keys;
        this.separator = separator;
    }

    /** Returns the emitter that the mapper's pairs must pass through. */
    PairEmitter<Text, Text> before(PairEmitter<Text, Text> shuffle) {
        return (key, value) -> shuffle.emit(
                key, keys.decode(key, view).startsWith(HISTOGRAM) ? Histogram.entry(value, line.clear()) : value);
    }

    @Override
    public void map(Group<Text, Text> group, Emitter<Text> out) {
        Text key = keys.decode(group.key(), view).copy();
        int colon = key.indexOf((byte) ':', 0);
        String function = view.set(key, 0, Math.max(0, colon)).toString();
        line.clear().append(view.set(key, colon + 1, key.length())).append(separator);
        Iterable<Text> values = group.values();
        try {
            switch (function) {
                case "LongValueSum" -> line.append(fold(values, 0, Math::addExact));
                case "LongValueMax" -> line.append(fold(values, Long.MIN_VALUE, Math::max));
                case "LongValueMin" -> line.append(fold(values, Long.MAX_VALUE, Math::min));
                case "DoubleValueSum" -> line.append(Double.toString(sum(values)));
                case "StringValueMin" -> line.append(values.iterator().next());
                case "StringValueMax" -> line.append(last(values));
                case "UniqValueCount" -> line.append(countDistinct(values));
                case "ValueHistogram" -> line.append(Histogram.report(values));
                default ->
                    throw new BadInputException("The aggregate reducer cannot use the key '" + key
                            + "'. A key starts with LongValueSum:, LongValueMax:, LongValueMin:, DoubleValueSum:,"
                            + " StringValueMax:, StringValueMin:, UniqValueCount: or ValueHistogram:.");
            }
        } catch (NumberFormatException | ArithmeticException e) {
            throw new BadInputException(
                    "The aggregate reducer cannot use the numbers of the key '" + key + "'. " + e.getMessage());
        }
        out.emit(line.text());
    }

    private static long fold(Iterable<Text> values, long start, LongBinaryOperator operator) {
        long result = start;
        for (Text value : values) {
            result = operator.applyAsLong(result, Long.parseLong(value.toString()));
        }
        return result;
    }

    private static double sum(Iterable<Text> values) {
        double sum = 0;
        for (Text value : values) {
            sum += Double.parseDouble(value.toString());
        }
        return sum;
    }

    private Text last(Iterable<Text> values) {
        for (Text value : values) {
            previous.clear().append(value);
        }
        return previous.text();
    }

    private long countDistinct(Iterable<Text> values) {
        long count = 0;
        for (Text value : values) {
            if (count == 0 || !value.equals(previous.text())) {
                count++;
                previous.clear().append(value);
            }
        }
        return count;
    }
}
