package dev.fanfold.jobs.grep;

import dev.fanfold.api.Text;
import dev.fanfold.table.query.LinePattern;
import java.util.List;

/** Grep's patterns, for other jobs. */
public final class Patterns {
    private static final String SPECIAL = "\\^$.|?*+()[]{}";

    private Patterns() {}

    /** Returns a test of whether grep would find an extended pattern in a text. It serves one thread. */
    public static LinePattern compile(String pattern) {
        LineSearch search = new LineSearch(List.of(pattern), false, false, LineSearch.Extent.ANY, Dfa.DEFAULT_CAPACITY);
        boolean isPrefix = pattern.length() > 1 && pattern.charAt(0) == '^';
        for (int i = 1; isPrefix && i < pattern.length(); i++) {
            isPrefix = pattern.charAt(i) >= ' ' && SPECIAL.indexOf(pattern.charAt(i)) < 0;
        }
        return new LinePattern(search::isIn, isPrefix ? Text.of(pattern.substring(1)) : null);
    }
}
