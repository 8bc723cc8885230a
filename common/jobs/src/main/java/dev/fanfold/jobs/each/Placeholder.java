package dev.fanfold.jobs.each;

import java.util.Arrays;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Something in a command that stands for a value. Values are strings of one character for each byte.
 *
 * @param column from 1, or 0 for the whole file or argument
 */
record Placeholder(int column, Part part) {
    static final Pattern SYNTAX = Pattern.compile("(?<!\\$)\\{(?:([1-9]\\d{0,3})?(|\\.|/|//|/\\.)|(#|rel|out))}");

    /** Each is written between the braces, after any column. */
    enum Part {
        WHOLE(""),
        NO_SUFFIX("."),
        BASE("/"),
        DIRECTORY("//"),
        BASE_NO_SUFFIX("/."),
        NUMBER("#"),
        RELATIVE("rel"),
        OUT("out");

        private final String sign;

        Part(String sign) {
            this.sign = sign;
        }
    }

    /** Takes a match of {@link #SYNTAX}. */
    static Placeholder of(MatchResult match) {
        String sign = match.group(3) != null ? match.group(3) : match.group(2);
        Part part = Arrays.stream(Part.values())
                .filter(each -> each.sign.equals(sign))
                .findFirst()
                .orElseThrow();
        return new Placeholder(match.group(1) == null ? 0 : Integer.parseInt(match.group(1)), part);
    }

    /** Returns whether the user's data decides its value. */
    boolean isFromInput() {
        return part != Part.NUMBER && part != Part.OUT;
    }

    /** Returns its part of a path. */
    String cut(String path) {
        int slash = path.lastIndexOf('/');
        int dot = path.lastIndexOf('.');
        int stemEnd = dot > slash ? dot : path.length();
        return switch (part) {
            case NO_SUFFIX -> path.substring(0, stemEnd);
            case BASE -> path.substring(slash + 1);
            case DIRECTORY -> slash < 0 ? "." : path.substring(0, Math.max(1, slash));
            case BASE_NO_SUFFIX -> path.substring(slash + 1, stemEnd);
            default -> path;
        };
    }
}
