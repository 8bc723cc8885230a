package dev.fanfold.jobs.grep;

import java.util.List;
import java.util.Random;

/** Patterns and lines over a few characters, so that matches are neither rare nor the rule. */
final class RandomPatterns {
    private static final List<String> CHARACTERS =
            List.of("a", "b", "c", "a", "b", "A", "B", "1", "2", " ", " ", "-", "_", "é", "É", "я", "中", "😀");
    private static final List<String> SETS = List.of(
            ".", "[ab]", "[^a]", "[a-c]", "[A-C]", "[0-9]", "[^0-9 ]", "[aé中]", "\\w", "\\W", "\\s", "\\S", "\\.");
    private static final List<String> WIDE_SETS = List.of(".", "[^", "\\w", "\\S");
    private static final List<String> COUNTS = List.of("*", "+", "?", "{2}", "{1,2}", "{0,2}", "{2,}", "{3}");

    private final Random random;
    private final List<String> anchors;

    RandomPatterns(Random random, List<String> anchors) {
        this.random = random;
        this.anchors = anchors;
    }

    String pattern() {
        return choice(2);
    }

    /** Returns lines with enough other text between the patterns' characters that a prefilter pays. */
    String lines(int count) {
        StringBuilder text = new StringBuilder();
        for (int line = 0; line < count; line++) {
            for (int length = random.nextInt(12); length > 0; length--) {
                text.append(random.nextInt(20) == 0 ? "zz;zzzz;zzzzz;zzzz;zzzzzz;zzzzz;zzzzzzzzzzz" : pick(CHARACTERS));
            }
            text.append(line < count - 1 || random.nextBoolean() ? "\n" : "");
        }
        return text.toString();
    }

    private String choice(int depth) {
        StringBuilder pattern = new StringBuilder(sequence(depth));
        while (random.nextInt(4) == 0) {
            pattern.append('|').append(sequence(depth));
        }
        return pattern.toString();
    }

    private String sequence(int depth) {
        StringBuilder pattern = new StringBuilder();
        for (int parts = 1 + random.nextInt(4); parts > 0; parts--) {
            int kind = random.nextInt(10);
            int start = pattern.length();
            // Anchors stay outside counted groups, where other engines are known to go wrong.
            if (kind == 0 && depth == 2) {
                pattern.append(pick(anchors));
                continue;
            }
            pattern.append(kind < 3 && depth > 0 ? "(" + choice(depth - 1) + ")" : pick(kind < 5 ? SETS : CHARACTERS));
            // An open repeat of a group with a wide set can keep a backtracking oracle busy for ever on a long line.
            boolean risky = WIDE_SETS.stream().anyMatch(pattern.substring(start)::contains);
            boolean bounded = risky && kind < 3 && depth > 0;
            pattern.append(random.nextInt(4) == 0 ? pick(bounded ? List.of("?", "{2}") : COUNTS) : "");
        }
        return pattern.toString();
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
