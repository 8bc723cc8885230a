package dev.fanfold.table.write;

import dev.fanfold.api.Text;

/** Tells which cells could make a spreadsheet run something. */
final class Formulas {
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

    /** Returns false only if no cell that starts with a byte would run. */
    static boolean mayStartWith(byte first) {
        int character = first & 0xFF;
        return character <= '@' && (character <= ' ' || canStartWith(character));
    }

    private static boolean canStartWith(int character) {
        return character == '=' || character == '+' || character == '-' || character == '@';
    }
}
