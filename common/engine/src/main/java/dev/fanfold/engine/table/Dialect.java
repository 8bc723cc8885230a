package dev.fanfold.engine.table;

/**
 * How a CSV file is written. A quote opens a value only as the first character of a field, and is text anywhere else.
 * Inside such a value, two quotes stand for one. CR and LF each end a row, so CRLF adds a blank one.
 *
 * @param padded whether spaces around a field only lay it out, as in {@code a, "b", c}
 */
record Dialect(byte delimiter, boolean padded) {
    static final byte QUOTE = '"';

    static boolean isLineEnd(byte value) {
        return value == '\n' || value == '\r';
    }

    boolean endsField(byte value) {
        return value == delimiter || isLineEnd(value);
    }

    boolean isPadding(byte value) {
        return padded && value == ' ';
    }
}
