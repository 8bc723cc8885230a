package dev.fanfold.jobs.groupby;

import dev.fanfold.api.Text;
import java.util.regex.Pattern;

/** Tells which cells a spreadsheet would run as a formula. */
final class Formulas {
    private Formulas() {}

    /** Says no for a signed number, a handle such as {@code @ann} and a run of dashes, which only look like one. */
    static boolean wouldRun(Text cell) {
        int at = 0;
        while (at < cell.length() && (cell.byteAt(at) & 0xFF) <= ' ') {
            at++;
        }
        return at < cell.length()
                && canStartWith(cell.byteAt(at))
                && !Harmless.PATTERN.matcher(cell.toString().strip()).matches();
    }

    static boolean canStartWith(int character) {
        return character == '=' || character == '+' || character == '-' || character == '@';
    }

    /** Is loaded at the first cell that needs it. */
    private static final class Harmless {
        static final Pattern PATTERN =
                Pattern.compile("[-+][0-9., ]++([eE][-+]?[0-9]++)?%?|@[\\p{L}\\p{M}\\p{N}_.@-]*+|[-+]++|=");
    }
}
