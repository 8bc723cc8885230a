package dev.fanfold.jobs.grep;

import dev.fanfold.api.Text;
import java.util.List;
import java.util.function.Predicate;

/** Grep's patterns, for other jobs. */
public final class Patterns {
    private Patterns() {}

    /** Returns a test of whether grep would find an extended pattern in a text. It serves one thread. */
    public static Predicate<Text> compile(String pattern) {
        return new LineSearch(List.of(pattern), false, false, LineSearch.Extent.ANY, Dfa.DEFAULT_CAPACITY)::isIn;
    }
}
