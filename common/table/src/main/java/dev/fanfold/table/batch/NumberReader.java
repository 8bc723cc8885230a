package dev.fanfold.table.batch;

import dev.fanfold.api.Counter;
import dev.fanfold.api.Row;
import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Decimals;
import dev.fanfold.table.value.Digits;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.NullWords;
import dev.fanfold.table.value.NumberParser;
import dev.fanfold.table.value.NumberStyle;
import dev.fanfold.table.value.Omission;
import dev.fanfold.table.value.Scalars;
import dev.fanfold.table.value.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a column's values as numbers. The usual ones take a plain loop, and any other a {@link NumberParser}. */
final class NumberReader {
    private static final long TOO_MANY_DIGITS = Decimals.powerOfTen(Type.COMPACT_DIGITS);
    private static final int QUICK_DECIMALS = 8;

    private final Function<String, Counter> counters;
    private final @Nullable NumberStyle givenStyle;
    private final NullWords nulls;
    private final NumberParser parser = new NumberParser();
    private final Text value = new Text();
    private final TextBuilder rendered = new TextBuilder();

    NumberReader(Table options, Function<String, Counter> counters) {
        this.counters = counters;
        givenStyle = NumberStyle.of(options);
        nulls = new NullWords(options.nulls());
    }

    void read(Batch batch, FileColumn column, Numbers into) {
        into.reset(batch.size());
        Type type = column.field().type();
        try {
            if (type.kind() == Type.Kind.DOUBLE && nulls.isEmpty()) {
                readDoubles(batch.values(column), column, into);
            } else if ((type.kind() == Type.Kind.INT || (type.kind() == Type.Kind.DECIMAL && type.isFixed()))
                    && nulls.isEmpty()) {
                readScaled(batch.values(column), into);
            } else {
                readTexts(batch.text(column), column, into);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Says why a value is no number. */
    String describe(Batch batch, FileColumn column, int index) {
        Column texts = batch.text(column);
        try {
            String problem = parse(texts.get(index, value), texts.kinds()[index], column, new Numbers());
            return Messages.quote(value) + " in the column "
                    + Messages.quote(column.field().name()) + " " + problem;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void readScaled(Column values, Numbers into) {
        int scale = values.type().scale();
        long[] longs = values.longs();
        byte[] kinds = values.kinds();
        int[] scales = into.scales();
        System.arraycopy(longs, 0, into.digits(), 0, values.size());
        for (int i = 0; i < values.size(); i++) {
            scales[i] = kinds[i] <= Column.NULL ? Row.EMPTY : scale;
            if (scales[i] >= 0 && (longs[i] >= TOO_MANY_DIGITS || longs[i] <= -TOO_MANY_DIGITS)) {
                into.setLarge(i, BigDecimal.valueOf(longs[i], scale));
            }
        }
    }

    /** A double stands for the shortest decimal that gives it, as it would in a text file. */
    private void readDoubles(Column values, FileColumn column, Numbers into) throws IOException {
        long[] bits = values.longs();
        for (int i = 0; i < values.size(); i++) {
            if (values.isNull(i)) {
                into.scales()[i] = Row.EMPTY;
                continue;
            }
            double number = Double.longBitsToDouble(bits[i]);
            int scale = into.hint;
            long digits = Scalars.digitsOf(number, scale);
            while (digits == Long.MIN_VALUE && scale < QUICK_DECIMALS) {
                digits = Scalars.digitsOf(number, ++scale);
            }
            if (digits != Long.MIN_VALUE) {
                into.hint = scale;
                into.digits()[i] = digits;
                into.scales()[i] = scale;
            } else {
                Scalars.append(values.type(), bits[i], rendered.clear());
                readWithCare(rendered.text(), Column.NUMBER, column, into, i);
            }
        }
    }

    private void readTexts(Column texts, FileColumn column, Numbers into) throws IOException {
        boolean untyped = texts.type().kind() == Type.Kind.UNTYPED;
        boolean quick = nulls.isEmpty() && texts.size() > 0 && (!untyped || column.unit() == NumberParser.NO_UNIT);
        byte quickKind = !quick ? -1 : untyped ? Column.TEXT : Column.NUMBER;
        for (int i = 0; (i = readShort(texts, i, quickKind, untyped ? into.hint : '.', into)) < texts.size(); i++) {
            readWithCare(texts.get(i, value), texts.kinds()[i], column, into, i);
        }
    }

    /** Reads values of a sign and up to eight more bytes, all digits but for one mark. Returns the place of the first other. */
    private static int readShort(Column texts, int from, byte kind, int mark, Numbers into) {
        byte[] bytes = texts.bytes();
        byte[] kinds = texts.kinds();
        int[] starts = texts.starts();
        int[] ends = texts.ends();
        long[] digits = into.digits();
        int[] scales = into.scales();
        int size = texts.size();
        for (int i = from; i < size; i++) {
            int start = starts[i];
            if (kinds[i] != kind || start >= bytes.length - Long.BYTES) {
                return i;
            }
            // All ones for a minus sign.
            int sign = (((bytes[start] & 0xFF) ^ '-') - 1) >> 31;
            int length = ends[i] - start + sign;
            long word = Bytes.getLong(bytes, start - sign);
            int whole = Digits.count(word);
            int scale = 0;
            if (whole < length) {
                long low = (1L << (Byte.SIZE * whole)) - 1;
                boolean marked = mark != 0 && (byte) (word >>> (Byte.SIZE * whole)) == mark;
                word = (word & low) | (word >>> Byte.SIZE & ~low);
                scale = --length - whole;
                if (!marked || whole == Long.BYTES || Digits.count(word) < length) {
                    return i;
                }
            }
            if (length <= 0) {
                return i;
            }
            digits[i] = (Digits.value(word, length) ^ sign) - sign;
            scales[i] = scale;
        }
        return size;
    }

    private void readWithCare(Text text, byte kind, FileColumn column, Numbers into, int index) throws IOException {
        String problem = parse(text, kind, column, into);
        if (problem != null) {
            into.scales()[index] = problem.equals(NumberStyle.IN_DOUBT) ? Numbers.IN_DOUBT : Numbers.INVALID;
            into.hasInvalid = true;
        } else if (parser.scale() == Row.LARGE) {
            into.setLarge(index, parser.number());
        } else {
            into.digits()[index] = parser.digits();
            into.scales()[index] = parser.scale();
            Omission.NULL.count(parser.scale() == Row.EMPTY && !text.isEmpty() ? 1 : 0, counters);
        }
    }

    /** Leaves a number in the parser, or returns the rest of a sentence on why there is none. */
    private @Nullable String parse(Text text, byte kind, FileColumn column, Numbers into) throws IOException {
        if (text.isEmpty() || nulls.contains(text)) {
            parser.clear();
            return null;
        }
        // A typed number has a point and no unit, whatever the numbers in the file's strings have.
        if (kind == Column.NUMBER) {
            return NumberStyle.POINT.read(text, parser);
        }
        NumberStyle style = NumberStyle.POINT;
        if (NumberStyle.mattersTo(text)) {
            style = givenStyle != null ? givenStyle : column.style();
            into.hint = style.mark();
        }
        String problem = style.read(text, parser);
        if (problem == null && parser.scale() != Row.EMPTY && parser.unit() != column.unit() && !parser.isZero()) {
            return "has " + nameOf(parser.unit()) + ", and the column's numbers at the head of the file have "
                    + nameOf(column.unit()) + ".";
        }
        return problem;
    }

    private static String nameOf(int unit) {
        return unit == NumberParser.NO_UNIT ? "no unit" : "the unit " + Character.toString(unit);
    }
}
