package dev.fanfold.table.csv;

/**
 * How a CSV file is written. A quote opens a value only at the start of a field, and is text anywhere else. Inside such
 * a value, two quotes stand for one. CR and LF each end a row, so CRLF adds an empty one.
 *
 * @param quote {@link #QUOTE}, or {@link #NONE} if all quotes are text
 * @param escape what makes text of a quote or of its like inside a quoted value, or {@link #NONE}
 * @param padded whether spaces around a field only lay it out, as in {@code a, b, c}
 */
public record Dialect(byte delimiter, int quote, int escape, boolean padded) {
    public static final byte QUOTE = '"';

    /** Equals no byte. */
    public static final int NONE = 0x100;

    static final Dialect COMMAS = new Dialect((byte) ',', QUOTE, NONE, false);

    /** The length of a byte order mark, which files that have been joined have at the start of a line. */
    public static final int MARK_BYTES = 3;

    private static final byte[] MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    public static boolean isLineEnd(byte value) {
        return value == '\n' || value == '\r';
    }

    /** Looks at a line that has its line end. */
    public static boolean startsWithMark(byte[] bytes, int at) {
        return bytes[at] == MARK[0] && bytes[at + 1] == MARK[1] && bytes[at + 2] == MARK[2];
    }

    public Dialect withPadding(boolean padded) {
        return new Dialect(delimiter, quote, escape, padded && delimiter != ' ');
    }

    /** Returns whether rows are written as Fanfold writes them, but for the delimiter. */
    public boolean isUsual() {
        return quote == QUOTE && escape == NONE && !padded;
    }

    boolean endsField(byte value) {
        return value == delimiter || isLineEnd(value);
    }

    boolean isPadding(byte value) {
        return padded && value == ' ';
    }

    /** Returns whether a byte may come before an opening quote: a space, or part of a byte order mark. */
    boolean isLeadIn(byte value) {
        return value == ' ' ? delimiter != ' ' : value == MARK[0] || value == MARK[1] || value == MARK[2];
    }

    /** Returns how many escapes a range ends with. */
    int escapesBefore(byte[] bytes, int from, int to) {
        int at = to;
        while (at > from && bytes[at - 1] == escape) {
            at--;
        }
        return to - at;
    }
}
