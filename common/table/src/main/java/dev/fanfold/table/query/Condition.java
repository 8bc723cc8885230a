package dev.fanfold.table.query;

import dev.fanfold.api.Row;
import dev.fanfold.api.Text;
import dev.fanfold.api.UsageException;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.batch.Numbers;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.IsoTime;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.NumberParser;
import dev.fanfold.table.value.Type;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One test of a column's value, such as {@code status>=500}. A row without a value passes only {@code COL=}. */
public final class Condition {
    private static final int LESS = 1;
    private static final int EQUAL = 2;
    private static final int GREATER = 4;

    /** The longer symbols come first. */
    private enum Operator {
        SAME("==", EQUAL),
        DIFFERS("!=", LESS | GREATER),
        UNLIKE("<>", LESS | GREATER),
        AT_MOST("<=", LESS | EQUAL),
        AT_LEAST(">=", EQUAL | GREATER),
        MISMATCHES("!~", 0),
        IS("=", EQUAL),
        BELOW("<", LESS),
        ABOVE(">", GREATER),
        MATCHES("~", 0);

        final String symbol;
        final int outcomes;

        Operator(String symbol, int outcomes) {
            this.symbol = symbol;
            this.outcomes = outcomes;
        }

        boolean orders() {
            return outcomes != EQUAL && outcomes != (LESS | GREATER);
        }
    }

    private final String column;
    private final Operator operator;
    private final String value;
    private final Text valueBytes;
    private final boolean orders;
    private final @Nullable LinePattern pattern;
    private final @Nullable Threshold number;
    private final IsoTime valueTime = new IsoTime();
    private final boolean isTime;
    private final IsoTime time = new IsoTime();
    private final Text cell = new Text();

    private Condition(String column, Operator operator, String value, Function<String, LinePattern> patterns) {
        this.column = column;
        this.operator = operator;
        this.value = value;
        valueBytes = Text.of(value);
        orders = operator.orders();
        pattern = operator.outcomes == 0 ? patterns.apply(value) : null;
        number = Threshold.of(value);
        isTime = valueTime.read(valueBytes.array(), 0, valueBytes.length());
    }

    /**
     * Reads {@code COL OP VALUE}. Spaces around the three parts do not count, and quotes may wrap the first and the last.
     *
     * @param patterns gives the test for the value of {@code ~} and {@code !~}
     */
    public static Condition parse(String text, Function<String, LinePattern> patterns) {
        String whole = text.strip();
        int nameEnd = !whole.isEmpty() && isQuote(whole.charAt(0)) ? whole.indexOf(whole.charAt(0), 1) : 0;
        for (int at = Math.max(1, nameEnd); at < whole.length(); at++) {
            for (Operator operator : Operator.values()) {
                if (whole.startsWith(operator.symbol, at)) {
                    String written =
                            whole.substring(at + operator.symbol.length()).strip();
                    String value = unquote(written);
                    if (value.equals(written) && operator.outcomes != 0) {
                        refuseIfMistaken(operator, value);
                    }
                    return new Condition(unquote(whole.substring(0, at).strip()), operator, value, patterns);
                }
            }
        }
        throw new UsageException(
                Messages.quote(text)
                        + " is not a column, one of = != < <= > >= ~ !~, and a value, such as 'status>=500'. In a shell, put quotes around it.");
    }

    /** Any value can be compared as text, but these were hardly meant to be. */
    private static void refuseIfMistaken(Operator operator, String value) {
        String problem = null;
        if (!value.isEmpty() && "=<>~".indexOf(value.charAt(0)) >= 0) {
            problem = "There is no operator " + operator.symbol + value.charAt(0) + ".";
        } else if (value.contains("&&")
                || value.contains("||")
                || (value.indexOf(' ') > 0 && value.matches("(?is).*\\s(and|or)\\s.*[=<>~].*"))) {
            problem =
                    "It takes one condition. Repeat it for \"and\", and write a pattern such as 'name~^(ann|bob)$' for \"or\".";
        } else if (operator.orders() && Threshold.of(value) == null && isNumberInAFile(value)) {
            problem = "Write " + Messages.quote(value)
                    + " as a plain number, with a decimal point and no unit or separators.";
        }
        if (problem != null) {
            throw new UsageException(problem + " To compare with just that text, put quotes around the value.");
        }
    }

    private static boolean isNumberInAFile(String value) {
        NumberParser parser = new NumberParser();
        return (parser.parse(Text.of(value), (byte) '.') || parser.parse(Text.of(value), (byte) ','))
                && parser.number() != null;
    }

    public String column() {
        return column;
    }

    /** Returns whether a row without a value passes. */
    public boolean takesNull() {
        return operator.outcomes == EQUAL && value.isEmpty();
    }

    /** Drops the rows that fail, and returns how many of them were not bad rows. */
    public int filter(Batch batch, FileColumn bound) {
        Type type = bound.field().type();
        int count;
        if (pattern != null) {
            count = pattern.select(batch.text(bound), operator == Operator.MATCHES, batch.places());
        } else if (type.isInstantOrDate() && isTime) {
            count = compareTimes(batch.values(bound), batch.places());
        } else if (number != null && (type.kind() == Type.Kind.DOUBLE || type.kind() == Type.Kind.FLOAT)) {
            count = compareFloating(batch.values(bound), batch.places());
        } else if (number != null && !type.isInstantOrDate() && (orders || type.valueKind() == Column.NUMBER)) {
            count = compareNumbers(number, batch.requireNumbers(bound), batch.size(), batch.places());
        } else {
            count = compareTexts(batch, bound);
        }
        return batch.retain(count);
    }

    private int compareTimes(Column values, int[] kept) {
        int count = 0;
        for (int i = 0; i < values.size(); i++) {
            if (!values.isNull(i) && time.read(values, i)) {
                kept[count] = i;
                count += passes(compareTime());
            }
        }
        return count;
    }

    private int compareTime() {
        int order = Long.compare(time.second(), valueTime.second());
        return order != 0 ? order : Integer.compare(time.nano(), valueTime.nano());
    }

    private int compareFloating(Column values, int[] kept) {
        boolean single = values.type().kind() == Type.Kind.FLOAT;
        double other = single ? Float.parseFloat(value) : Double.parseDouble(value);
        long[] bits = values.longs();
        int count = 0;
        for (int i = 0; i < values.size(); i++) {
            double one = single ? Float.intBitsToFloat((int) bits[i]) : Double.longBitsToDouble(bits[i]);
            kept[count] = i;
            count += values.isNull(i) || Double.isNaN(one) ? 0 : passes(one < other ? -1 : one > other ? 1 : 0);
        }
        return count;
    }

    private int compareNumbers(Threshold threshold, Numbers numbers, int size, int[] kept) {
        int[] scales = numbers.scales();
        int count = 0;
        for (int i = 0; i < size; i++) {
            kept[count] = i;
            count += scales[i] >= 0 || scales[i] == Row.LARGE ? passes(threshold.compare(numbers, i)) : 0;
        }
        return count;
    }

    /** JSON's own numbers and booleans are typed values among texts, and a time may be written in several ways. */
    private int compareTexts(Batch batch, FileColumn bound) {
        Column texts = batch.text(bound);
        byte[] kinds = texts.kinds();
        int[] kept = batch.places();
        int count = 0;
        for (int i = 0; i < texts.size(); i++) {
            kept[count] = i;
            if (kinds[i] <= Column.NULL) {
                count += takesNull() ? 1 : 0;
            } else if (kinds[i] == Column.NUMBER
                    && number != null
                    && batch.numbers(bound).scales()[i] > Numbers.INVALID) {
                count += passes(number.compare(batch.numbers(bound), i));
            } else if (orders && isTime && time.read(texts, i)) {
                count += passes(compareTime());
            } else if (kinds[i] == Column.BOOLEAN && !orders) {
                count += passes(texts.get(i, cell).toString().equalsIgnoreCase(value) ? 0 : 1);
            } else {
                texts.get(i, cell);
                count += passes(orders ? cell.compareTo(valueBytes) : cell.equals(valueBytes) ? 0 : 1);
            }
        }
        return count;
    }

    /** Takes how a row's value compares with the condition's, and returns 1 if it passes and otherwise 0. */
    private int passes(int order) {
        return operator.outcomes >> (Integer.signum(order) + 1) & 1;
    }

    private static boolean isQuote(char character) {
        return character == '"' || character == '\'';
    }

    private static String unquote(String text) {
        boolean quoted =
                text.length() >= 2 && isQuote(text.charAt(0)) && text.indexOf(text.charAt(0), 1) == text.length() - 1;
        return quoted ? text.substring(1, text.length() - 1) : text;
    }
}
