package dev.fanfold.table.json;

import dev.fanfold.table.value.Column;

/** Where one field's value lies in each line of a batch. */
public final class JsonValues {
    /** The most lines in a batch. It is small, since a file may have thousands of fields. */
    public static final int MAX_ROWS = 256;

    static final byte ABSENT = 0;
    static final byte OTHER_CASE = 1;
    static final byte EXACT = 2;

    final byte[] matches = new byte[MAX_ROWS];

    /** The batch in which a line last had this field. */
    long seenIn = -1;

    private final String name;
    private final boolean[] escaped = new boolean[MAX_ROWS];
    private final int[] starts = new int[MAX_ROWS];
    private final int[] ends = new int[MAX_ROWS];

    /** Hears of values that cannot be read as they are written. */
    public interface Oddities {
        void notANumber();

        void halfOfASurrogatePair(int index);
    }

    public JsonValues(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    /** Returns whether a line has the field, even as null. */
    public boolean has(int row) {
        return matches[row] != ABSENT;
    }

    /** Returns where the value starts in the first of some lines that has one, or -1. */
    public int firstStart(int[] rows, int size) {
        for (int i = 0; i < size; i++) {
            if (has(rows[i])) {
                return starts[rows[i]];
            }
        }
        return -1;
    }

    /** Of repeated fields the last wins, unless only its letter case matches. */
    void set(int row, byte match, int from, int to, boolean hasEscapes) {
        if (match >= matches[row]) {
            matches[row] = match;
            escaped[row] = hasEscapes;
            starts[row] = from;
            ends[row] = to;
        }
    }

    /** Fills a column with the values of some lines. Python's NaN is null. */
    public void load(byte[] bytes, int[] rows, Column into, Oddities oddities) {
        into.borrow(bytes);
        boolean copying = false;
        for (int i = 0; i < into.size(); i++) {
            int row = rows[i];
            byte kind = has(row) ? kindOf(bytes[starts[row]], oddities) : Column.ABSENT;
            int quote = kind == Column.TEXT ? 1 : 0;
            int from = kind <= Column.NULL ? 0 : starts[row] + quote;
            int to = kind <= Column.NULL ? 0 : ends[row] - quote;
            if (kind == Column.TEXT && escaped[row]) {
                into.own(i);
                copying = true;
                if (!JsonStrings.unescape(bytes, from, to, into.builder())) {
                    oddities.halfOfASurrogatePair(i);
                }
                into.end(i, kind);
            } else if (copying) {
                into.builder().append(bytes, from, to - from);
                into.end(i, kind);
            } else {
                into.kinds()[i] = kind;
                into.starts()[i] = from;
                into.ends()[i] = to;
            }
        }
        if (!copying) {
            into.promiseSingleLines();
        }
    }

    private static byte kindOf(byte first, Oddities oddities) {
        return switch (first) {
            case '"' -> Column.TEXT;
            case '{', '[' -> Column.NESTED;
            case 't', 'f' -> Column.BOOLEAN;
            case 'n' -> Column.NULL;
            case 'N' -> {
                oddities.notANumber();
                yield Column.NULL;
            }
            default -> Column.NUMBER;
        };
    }
}
