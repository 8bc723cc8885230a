package dev.fanfold.cli.command;

import java.util.Collection;
import java.util.Locale;

/** Guesses what a mistyped name was meant to be. */
public final class Suggestions {
    private Suggestions() {}

    /** Returns a space and a question that offers the closest name, or nothing if none is close. */
    public static String among(Collection<String> names, String typed) {
        String suggestion = "";
        int closest = Math.min(3, (typed.length() + 1) / 3 + 1);
        for (String name : names) {
            int distance =
                    typed.length() > 3 && name.startsWith(typed) ? 1 : edits(typed.toLowerCase(Locale.ROOT), name);
            if (distance < closest && name.length() > 2) {
                closest = distance;
                suggestion = " Did you mean '" + name + "'?";
            }
        }
        return suggestion;
    }

    /** Returns the Levenshtein distance. */
    private static int edits(String from, String to) {
        int[] row = new int[to.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
