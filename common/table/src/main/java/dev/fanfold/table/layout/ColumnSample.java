package dev.fanfold.table.layout;

import dev.fanfold.api.Row;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.value.Digits;
import dev.fanfold.table.value.NumberParser;
import dev.fanfold.table.value.NumberStyle;

/** What some values of one column show of how its numbers are written. */
public final class ColumnSample {
    public static final int NO_NUMBER = -1;

    private final NumberParser parser = new NumberParser();
    private int points;
    private int commas;

    /** Values such as {@code 1.234}, which either mark can read. */
    private int likelyPoints;

    private int unit = NO_NUMBER;
    private boolean hasText;

    public void add(Text value) {
        // Once the unit is known, a short integer shows nothing.
        if (unit != NO_NUMBER
                && Digits.count(Bytes.getLong(value.array(), value.offset(), value.length())) == value.length()) {
            return;
        }
        boolean point = parser.parse(value, (byte) '.');
        noteUnit(point);
        boolean comma = NumberStyle.mattersTo(value) ? parser.parse(value, (byte) ',') : point;
        noteUnit(comma);
        points += point && !comma ? 1 : 0;
        commas += comma && !point ? 1 : 0;
        likelyPoints += point && comma && value.indexOf((byte) '.', 0) >= 0 ? 1 : 0;
        hasText |= !point && !comma;
    }

    /** Returns the unit of the first number other than zero, or {@link #NO_NUMBER}. */
    public int unit() {
        return unit;
    }

    /** Returns whether every value is a number or empty. */
    boolean isNumeric() {
        return !hasText;
    }

    /** Returns how many values only one of the marks can read. */
    int votes() {
        return points + commas;
    }

    /** Returns the mark of most values, or else the style of a file that shows none. */
    NumberStyle style(NumberStyle undecided) {
        int lead = points - commas + (undecided == NumberStyle.LIKELY_POINT ? likelyPoints : 0);
        return lead > 0 ? NumberStyle.POINT : lead < 0 ? NumberStyle.COMMA : undecided;
    }

    private void noteUnit(boolean parsed) {
        if (parsed && unit == NO_NUMBER && parser.scale() != Row.EMPTY && !parser.isZero()) {
            unit = parser.unit();
        }
    }
}
