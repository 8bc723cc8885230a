package dev.fanfold.table.read;

import dev.fanfold.api.Counter;
import dev.fanfold.api.Row;
import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.table.value.Cell;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.NumberParser;
import dev.fanfold.table.value.NumberStyle;
import dev.fanfold.table.value.Omission;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The one row that a task's readers fill again and again: a cell for each text column, then one for each number. */
public final class TableRow implements Row {
    /** How a file writes each of the wanted numbers. It is asked only when a value makes that matter. */
    interface Conventions {
        NumberStyle style(int index) throws IOException;

        int unit(int index) throws IOException;
    }

    private static final int NOT_ASKED = -1;

    private final Function<String, Counter> counters;
    private final List<String> names;
    private final int textColumns;
    private final Cell[] cells;
    private final NumberParser[] numbers;
    private final Text[] nulls;
    private final @Nullable NumberStyle givenStyle;
    private final @Nullable NumberStyle[] styles;
    private final int[] units;
    private @Nullable Conventions conventions;

    TableRow(Table table, Function<String, Counter> counters) {
        this.counters = counters;
        names = new ArrayList<>(table.columns());
        names.addAll(table.numbers());
        textColumns = table.columns().size();
        cells = new Cell[names.size()];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = new Cell();
        }
        numbers = new NumberParser[table.numbers().size()];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = new NumberParser();
        }
        nulls = new Text[table.nulls().size()];
        for (int i = 0; i < nulls.length; i++) {
            nulls[i] = Text.of(table.nulls().get(i));
        }
        givenStyle = NumberStyle.of(table);
        styles = new NumberStyle[numbers.length];
        units = new int[numbers.length];
    }

    /** Returns the column of each cell. */
    public List<String> names() {
        return names;
    }

    public int firstNumberCell() {
        return textColumns;
    }

    public Cell cell(int index) {
        return cells[index];
    }

    NumberParser parser(int index) {
        return numbers[index];
    }

    public void count(Omission kind, long amount) {
        kind.count(amount, counters);
    }

    void startReading(Conventions file) {
        conventions = file;
        Arrays.fill(styles, givenStyle);
        Arrays.fill(units, NOT_ASKED);
    }

    /** Returns whether digits alone are always a number in a column. */
    boolean takesAnyInteger(int index) throws IOException {
        return nulls.length == 0 && unit(index) == NumberParser.NO_UNIT;
    }

    /** Reads a number from its cell as the file writes them, and returns why it cannot be read, or null. */
    @Nullable
    String readNumber(int index) throws IOException {
        Text value = cells[textColumns + index].text();
        NumberStyle style = styles[index];
        if (style == null && NumberStyle.mattersTo(value)) {
            style = Objects.requireNonNull(conventions).style(index);
            styles[index] = style;
        }
        String problem = read(index, style == null ? NumberStyle.POINT : style);
        NumberParser number = numbers[index];
        if (problem == null && number.scale() != EMPTY && number.unit() != unit(index) && !number.isZero()) {
            return describe(
                    index,
                    "has " + nameOf(number.unit()) + ", and the column's numbers at the head of the file have "
                            + nameOf(unit(index)) + ".");
        }
        return problem;
    }

    /** As {@link #readNumber}, for one of JSON's own numbers, which have a point and no unit. */
    @Nullable
    String readJsonNumber(int index) {
        boolean done = nulls.length == 0 && numbers[index].parseShortInteger(cells[textColumns + index].text());
        return done ? null : read(index, NumberStyle.POINT);
    }

    private @Nullable String read(int index, NumberStyle style) {
        Text value = cells[textColumns + index].text();
        String problem = null;
        if (isNull(value)) {
            numbers[index].clear();
        } else {
            problem = style.read(value, numbers[index]);
        }
        if (problem != null) {
            return describe(index, problem);
        }
        if (numbers[index].scale() == EMPTY && !value.isEmpty()) {
            count(Omission.NULL, 1);
        }
        return null;
    }

    private boolean isNull(Text value) {
        for (Text text : nulls) {
            if (text.equals(value)) {
                return true;
            }
        }
        return false;
    }

    private int unit(int index) throws IOException {
        if (units[index] == NOT_ASKED) {
            units[index] = Objects.requireNonNull(conventions).unit(index);
        }
        return units[index];
    }

    private static String nameOf(int unit) {
        return unit == NumberParser.NO_UNIT ? "no unit" : "the unit " + Character.toString(unit);
    }

    private String describe(int index, String problem) {
        return Messages.quote(cells[textColumns + index].text()) + " in the column "
                + Messages.quote(names.get(textColumns + index)) + " " + problem;
    }

    @Override
    public Text get(int column) {
        return cells[Objects.checkIndex(column, textColumns)].text();
    }

    @Override
    public @Nullable BigDecimal number(int index) {
        return numbers[index].number();
    }

    @Override
    public int scale(int index) {
        return numbers[index].scale();
    }

    @Override
    public long digits(int index) {
        return numbers[index].digits();
    }
}
