package dev.fanfold.cli.command;

import dev.fanfold.storage.TypedNames;
import java.util.HexFormat;

/** Escapes the control characters in names and messages, which a terminal would otherwise obey. */
public final class Printable {
    private Printable() {}

    /** Returns a text that keeps its line breaks and tabs. */
    public static String lines(String text) {
        return escape(text, "\n\t");
    }

    public static String line(String text) {
        return escape(text, "");
    }

    /** Returns a word in quotes, from which a POSIX shell reads it back unchanged. */
    public static String quoted(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }

    private static String escape(String text, String kept) {
        StringBuilder escaped = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            int strayByte = TypedNames.byteOf(text.codePointAt(at));
            if (strayByte >= 0) {
                escaped.append("\\x").append(HexFormat.of().toHexDigits((byte) strayByte));
                at++;
            } else if (Character.isISOControl(next) && kept.indexOf(next) < 0) {
                escaped.append("\\x").append(HexFormat.of().toHexDigits((byte) next));
            } else {
                escaped.append(next);
            }
        }
        return escaped.toString();
    }
}
