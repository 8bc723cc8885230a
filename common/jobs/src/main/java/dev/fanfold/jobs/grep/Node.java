package dev.fanfold.jobs.grep;

import java.util.List;

/** A parsed pattern. */
sealed interface Node {
    /** Any one character of a set. */
    record OneOf(CharacterSet set) implements Node {}

    /** Each part in turn; with no parts, the empty text. */
    record Sequence(List<Node> parts) implements Node {}

    /** Any one of at least two alternatives. */
    record Choice(List<Node> alternatives) implements Node {}

    /** From {@code min} to {@code max} matches of the body. */
    record Repeat(Node body, int min, int max) implements Node {
        static final int UNBOUNDED = -1;
    }

    /** A condition on the place between two characters. */
    enum Anchor implements Node {
        LINE_START,
        LINE_END,
        WORD_START,
        WORD_END,
        WORD_EDGE,
        NO_WORD_EDGE,
        NO_WORD_BEFORE,
        NO_WORD_AFTER;

        boolean holds(Neighbour before, Neighbour after) {
            boolean wordBefore = before == Neighbour.WORD;
            boolean wordAfter = after == Neighbour.WORD;
            return switch (this) {
                case LINE_START -> before == Neighbour.LINE_EDGE;
                case LINE_END -> after == Neighbour.LINE_EDGE;
                case WORD_START -> !wordBefore && wordAfter;
                case WORD_END -> wordBefore && !wordAfter;
                case WORD_EDGE -> wordBefore != wordAfter;
                case NO_WORD_EDGE -> wordBefore == wordAfter;
                case NO_WORD_BEFORE -> !wordBefore;
                case NO_WORD_AFTER -> !wordAfter;
            };
        }
    }

    /** All that an anchor can tell about one side of its place. */
    enum Neighbour {
        LINE_EDGE,
        WORD,
        OTHER
    }
}
