package dev.fanfold.api.unstable;

import java.util.regex.Pattern;

/** The escape sequences by which a program colours a terminal, which a page would show as junk. */
public final class TerminalCodes {
    /** ECMA-48's control sequences, its commands such as links and titles, and its short escapes. */
    private static final Pattern CODE =
            Pattern.compile("\\e(?:\\[[0-?]*+[ -/]*+[@-~]|][^\\a\\e\\n]*+(?:\\a|\\e\\\\)|[ -/]*+[0-~])?");

    private TerminalCodes() {}

    /** Returns the text that a terminal would show, without its colours. */
    public static String strip(String text) {
        return CODE.matcher(text).replaceAll("");
    }
}
