package dev.fanfold.engine.table;

import dev.fanfold.api.Row;
import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The one row that a task's readers fill again and again: a cell for each text column, then one for each number. */
final class TableRow implements Row {
    /** Finds a file's style. It is asked at the first number that has a mark, so a file of integers never pays. */
    @FunctionalInterface
    interface StyleFinder {
        NumberStyle find() throws IOException;
    }

    private final List<String> names;
    private final int textColumns;
    private final Cell[] cells;
    private final NumberParser[] numbers;
    private final @Nullable NumberStyle givenStyle;
    private @Nullable NumberStyle style;
    private StyleFinder styleFinder = () -> NumberStyle.POINT;

    TableRow(Table table) {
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
        givenStyle = NumberStyle.of(table);
    }

    /** Returns the column of each cell. */
    List<String> names() {
        return names;
    }

    int firstNumberCell() {
        return textColumns;
    }

    Cell cell(int index) {
        return cells[index];
    }

    void startFile() {
        style = givenStyle;
    }

    void findStyleWith(StyleFinder finder) {
        styleFinder = finder;
    }

    NumberParser parser(int index) {
        return numbers[index];
    }

    /** Reads a number from its cell, and returns why it cannot be read, or null. */
    @Nullable
    String readNumber(int index) throws IOException {
        Text value = cells[textColumns + index].text();
        if (numbers[index].parseShortInteger(value)) {
            return null;
        }
        if (style == null && NumberStyle.mattersTo(value)) {
            style = styleFinder.find();
        }
        return readNumber(index, style == null ? NumberStyle.POINT : style);
    }

    @Nullable
    String readNumber(int index, NumberStyle as) {
        Text value = cells[textColumns + index].text();
        String problem = numbers[index].parseShortInteger(value) ? null : as.read(value, numbers[index]);
        return problem == null
                ? null
                : Messages.quote(value) + " in the column " + Messages.quote(names.get(textColumns + index)) + " "
                        + problem;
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
