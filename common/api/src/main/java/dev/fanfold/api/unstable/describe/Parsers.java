package dev.fanfold.api.unstable.describe;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads options' values. Each method throws {@link IllegalArgumentException} with what a right value is. */
public final class Parsers {
    private Parsers() {}

    public static long wholeNumber(String text, long min, long max) {
        try {
            long value = Long.parseLong(text.strip());
            if (value >= min && value <= max) {
                return value;
            }
        } catch (NumberFormatException e) {
            throw notInRange(text, min, max);
        }
        throw notInRange(text, min, max);
    }

    /** Reads one of some constants by its name, in any letter case and with any hyphens, as in {@code SHA-256}. */
    public static <E extends Enum<E>> E oneOf(String text, List<E> choices) {
        String letters = text.strip().replace("-", "");
        for (E choice : choices) {
            if (choice.name().replace("_", "").equalsIgnoreCase(letters)) {
                return choice;
            }
        }
        throw refused(text, "one of " + alternatives(spellings(choices)));
    }

    /** Reads a path. An empty one, as an unset shell variable leaves, would otherwise mean the working directory. */
    public static String path(String text) {
        if (text.isEmpty()) {
            throw refused(text, "a path");
        }
        return text;
    }

    /** Reads a column's name, without the spaces around it. */
    public static String column(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("The name of a column is missing.");
        }
        return text.strip();
    }

    public static IllegalArgumentException refused(String text, String expected) {
        return new IllegalArgumentException("'" + text + "' is not " + expected + ".");
    }

    static boolean truth(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw refused(text, "true or false");
        }
        return Boolean.parseBoolean(text);
    }

    /** Reads one character. A tab may be written {@code tab} or {@code \t}. */
    public static char character(String text) {
        if (text.equals("\\t") || text.equalsIgnoreCase("tab")) {
            return '\t';
        }
        if (text.length() != 1) {
            throw refused(text, "one character, or the word tab");
        }
        return text.charAt(0);
    }

    static String command(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("The command is empty.");
        }
        return text;
    }

    /** Cuts a list at its commas. A backslash before a comma makes it part of an item. */
    static List<String> items(String list) {
        List<String> items = new ArrayList<>();
        int start = 0;
        for (int at = 0; at <= list.length(); at++) {
            if (at == list.length() || (list.charAt(at) == ',' && !list.startsWith("\\", at - 1))) {
                items.add(list.substring(start, at).replace("\\,", ","));
                start = at + 1;
            }
        }
        return items;
    }

    static List<String> spellings(List<?> values) {
        List<String> spellings = new ArrayList<>();
        for (Object value : values) {
            spellings.add(spelling(value));
        }
        return spellings;
    }

    static String spelling(Object value) {
        return value instanceof Enum<?> constant
                ? constant.name().toLowerCase(Locale.ROOT).replace('_', '-')
                : value.toString();
    }

    static String alternatives(List<String> words) {
        int last = words.size() - 1;
        return last == 0 ? words.get(0) : String.join(", ", words.subList(0, last)) + " or " + words.get(last);
    }

    private static IllegalArgumentException notInRange(String text, long min, long max) {
        return refused(text, "a whole number from " + min + (max >= Integer.MAX_VALUE ? " up" : " to " + max));
    }
}
