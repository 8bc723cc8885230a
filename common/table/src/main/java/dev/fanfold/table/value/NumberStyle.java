package dev.fanfold.table.value;

import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/** Which decimal mark the numbers of a column have. */
public enum NumberStyle {
    POINT,
    COMMA,
    /** Not known, in a kind of file that nearly always has points. Only {@code 1,234} is in doubt. */
    LIKELY_POINT,
    /** Not known, so each number must show it: {@code 1,5} and {@code 1.5} do, and {@code 1.234} does not. */
    UNKNOWN;

    /** What {@link #read} says of a value that either mark can read. */
    public static final String IN_DOUBT =
            "could have decimals or thousands. Say which mark starts the decimals with --decimal point or --decimal comma.";

    private static final byte POINT_MARK = '.';
    private static final byte COMMA_MARK = ',';

    /** Returns the style that a table asks for, or null if it leaves that to each file. */
    public static @Nullable NumberStyle of(Table table) {
        return switch (table.decimalMark()) {
            case POINT -> POINT;
            case COMMA -> COMMA;
            case AUTO -> null;
        };
    }

    /** Returns the mark that is sure to start the decimals between two digits, or 0. */
    public byte mark() {
        return this == UNKNOWN ? 0 : this == COMMA ? COMMA_MARK : POINT_MARK;
    }

    /** Returns whether the style makes a difference to a value. */
    public static boolean mattersTo(Text value) {
        return Bytes.indexOfEither(
                        value.array(), value.offset(), value.offset() + value.length(), POINT_MARK, COMMA_MARK)
                >= 0;
    }

    /** Reads a value into the parser and returns null, or returns the rest of a sentence on why it cannot. */
    @Nullable
    public String read(Text value, NumberParser parser) {
        if ((this == UNKNOWN && mattersTo(value)) || (this == LIKELY_POINT && value.indexOf(COMMA_MARK, 0) >= 0)) {
            boolean comma = parser.parse(value, COMMA_MARK);
            boolean dollars = comma && this == LIKELY_POINT && (parser.unit() == '$' || parser.unit() == '£');
            if (comma && !dollars && parser.parse(value, POINT_MARK)) {
                return IN_DOUBT;
            }
            if (comma && this == UNKNOWN && parser.parse(value, COMMA_MARK)) {
                return null;
            }
        }
        return parser.parse(value, this == COMMA ? COMMA_MARK : POINT_MARK) ? null : whyNot(value, parser);
    }

    private String whyNot(Text value, NumberParser parser) {
        if (parser.parse(value, this == COMMA ? POINT_MARK : COMMA_MARK)) {
            return "is not a number with a decimal " + (this == COMMA ? "comma" : "point")
                    + ", which the column is read" + " with. To change that, add --decimal "
                    + (this == COMMA ? "point." : "comma.");
        }
        String text = value.toString().strip();
        if (text.length() > NumberParser.MAX_SIZE || text.matches("[-+]?[0-9.,]+[eE][-+]?[0-9]{4,}")) {
            return "is past the limit for numbers, of " + NumberParser.MAX_SIZE
                    + " characters and as large an exponent.";
        }
        // A text with digits, such as (3), is a value that --null would lose.
        boolean word = text.chars().noneMatch(Character::isDigit);
        return "is not a number." + (word ? " If it stands for no value, name it with --null." : "");
    }
}
