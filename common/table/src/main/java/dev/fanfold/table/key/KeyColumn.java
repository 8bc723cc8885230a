package dev.fanfold.table.key;

import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Row;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.batch.Numbers;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.IsoTime;
import dev.fanfold.table.value.Scalars;
import dev.fanfold.table.value.Type;
import org.jspecify.annotations.Nullable;

/** Turns a column's values into parts of keys, whose bytes are in the order of the values and equal only for equal ones. */
public final class KeyColumn {
    /** The classes of values. A number or a time that its file has typed as one is in two. */
    public static final int NUMBERS = 1;

    public static final int TIMES = 1 << 1;
    public static final int TEXTS = 1 << 2;
    public static final int TYPED_NUMBERS = 1 << 3;
    public static final int TYPED_TIMES = 1 << 4;

    /** Texts such as {@code NA}, which are no value among numbers and text among any other. */
    public static final int NULL_WORDS = 1 << 5;

    /** What values are compared as. */
    public enum Order {
        TEXT,
        NUMBER,
        TIME
    }

    /** What became of a value. Only the first appends anything. */
    public enum Outcome {
        APPENDED,
        NULL,
        /** It is not of the order's class. */
        MISFIT
    }

    private final Order order;
    private final boolean readsStrings;
    private final OrderedNumbers orderedNumbers = new OrderedNumbers();
    private final IsoTime time = new IsoTime();
    private final Text value = new Text();
    private Column values = new Column();
    private @Nullable Numbers numbers;

    /** {@code readsStrings} says whether a value whose column is declared as one of strings may be a number or a time. */
    public KeyColumn(Order order, boolean readsStrings) {
        this.order = order;
        this.readsStrings = readsStrings;
    }

    /** Returns the classes of a column's values. Without {@code readsTexts}, it looks only at their types. */
    public static int classify(Batch batch, FileColumn column, boolean readsTexts) {
        Type type = column.field().type();
        if (type.isAlwaysNull()) {
            return 0;
        }
        if (type.isInstantOrDate()) {
            return TIMES | TYPED_TIMES;
        }
        if (type.isDeclared()) {
            return type.valueKind() == Column.NUMBER ? NUMBERS | TYPED_NUMBERS : TEXTS;
        }
        if (!readsTexts && type.kind() == Type.Kind.UNTYPED) {
            return 0;
        }
        Column values = batch.values(column);
        IsoTime time = new IsoTime();
        int classes = 0;
        for (int i = 0; i < values.size(); i++) {
            if (values.kinds()[i] == Column.NUMBER) {
                classes |= NUMBERS | TYPED_NUMBERS;
            } else if (readsTexts && !values.isNull(i) && values.starts()[i] < values.ends()[i]) {
                classes |= time.read(values, i)
                        ? TIMES
                        : classOfScale(batch.numbers(column).scales()[i]);
            }
        }
        return classes;
    }

    private static int classOfScale(int scale) {
        return scale == Numbers.INVALID ? TEXTS : scale == Row.EMPTY ? NULL_WORDS : NUMBERS;
    }

    /** Starts on a batch. Rows whose number could be two are rejected. */
    public void start(Batch batch, FileColumn column) {
        Type type = column.field().type();
        boolean typed = order == Order.TIME
                ? type.isInstantOrDate()
                : order == Order.NUMBER && type.valueKind() == Column.NUMBER;
        values = typed ? batch.values(column) : batch.text(column);
        numbers = order == Order.NUMBER ? batch.numbers(column) : null;
        for (int i = 0; numbers != null && numbers.hasInvalid() && i < batch.size(); i++) {
            if (numbers.scales()[i] == Numbers.IN_DOUBT) {
                batch.rejectNumber(column, i);
            }
        }
    }

    public Outcome append(int index, TextBuilder out) {
        if (values.isNull(index)) {
            return Outcome.NULL;
        }
        if (order == Order.TEXT) {
            out.appendField(values.get(index, value));
            return Outcome.APPENDED;
        }
        return numbers != null ? appendNumber(numbers, index, out) : appendTime(index, out);
    }

    /** Appends a value that was a misfit, after all that were none. */
    public void appendAsText(int index, TextBuilder out) {
        out.appendByte(0xFF).appendField(values.get(index, value));
    }

    private Outcome appendNumber(Numbers parsed, int index, TextBuilder out) {
        Type type = values.type();
        int scale = parsed.scales()[index];
        if (values.kinds()[index] != Column.NUMBER && type.isDeclared() && !readsStrings) {
            return Outcome.MISFIT;
        }
        if (scale >= 0 || scale == Row.LARGE) {
            orderedNumbers.append(parsed, index, out);
            return Outcome.APPENDED;
        }
        if (values.kinds()[index] == Column.NUMBER) {
            TextBuilder text = new TextBuilder();
            if (type.isFixed()) {
                Scalars.append(type, values.longs()[index], text);
            }
            double number = Double.parseDouble((type.isFixed() ? text.text() : values.get(index, value)).toString());
            if (!Double.isFinite(number)) {
                OrderedNumbers.appendNonFinite(number, out);
                return Outcome.APPENDED;
            }
            return Outcome.NULL;
        }
        return scale == Row.EMPTY ? Outcome.NULL : Outcome.MISFIT;
    }

    private Outcome appendTime(int index, TextBuilder out) {
        Type type = values.type();
        if ((type.isDeclared() && !type.isInstantOrDate() && !readsStrings) || !time.read(values, index)) {
            return !type.isDeclared() && values.get(index, value).isEmpty() ? Outcome.NULL : Outcome.MISFIT;
        }
        OrderedLongs.append(time.nano(), OrderedLongs.append(time.second(), out));
        return Outcome.APPENDED;
    }
}
