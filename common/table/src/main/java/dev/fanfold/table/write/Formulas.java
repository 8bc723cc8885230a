package dev.fanfold.table.write;

import dev.fanfold.api.Text;
import java.util.regex.Pattern;

/** Tells which cells could make a spreadsheet run something. */
final class Formulas {
    private static final Pattern SIGNED_NUMBER = Pattern.compile("[+-][\\d.,]*+([eE][+-]?\\d++)?%?");

    private Formulas() {}

    /**
     * Says yes for a formula, and for what a spreadsheet turns into one if it calls a function, another sheet or a
     * program. So {@code -O2} and {@code @types/node} stay as they are.
     */
    static boolean wouldRun(Text cell) {
        int at = 0;
        while (at < cell.length() && (cell.byteAt(at) & 0xFF) <= ' ') {
            at++;
        }
        if (at + 1 >= cell.length() || !canStartWith(cell.byteAt(at))) {
            return false;
        }
        return cell.byteAt(at) == '='
                || cell.indexOf((byte) '(', at) >= 0
                || cell.indexOf((byte) '!', at) >= 0
                || cell.indexOf((byte) '|', at) >= 0;
    }

    /** Says yes as well for what a spreadsheet would only work out, such as {@code +1+2} or {@code -A1}, but not for a number. */
    static boolean looksLikeOne(String cell) {
        String text = cell.trim();
        return text.length() > 1
                && canStartWith(text.charAt(0))
                && !SIGNED_NUMBER.matcher(text).matches();
    }

    /** Returns false only if no cell that starts with a byte would run. */
    static boolean mayStartWith(byte first) {
        int character = first & 0xFF;
        return character <= '@' && (character <= ' ' || canStartWith(character));
    }

    private static boolean canStartWith(int character) {
        return character == '=' || character == '+' || character == '-' || character == '@';
    }
}
