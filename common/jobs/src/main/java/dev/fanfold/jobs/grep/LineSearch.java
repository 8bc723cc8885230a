package dev.fanfold.jobs.grep;

import dev.fanfold.api.Counter;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.jobs.grep.Node.Anchor;
import java.util.ArrayList;
import java.util.List;

/** Goes through the matching lines of one block after another. */
final class LineSearch {
    private static final byte LF = '\n';
    private static final byte[] EMPTY_LINE = {LF};

    /** How much of a line a match must be. */
    enum Extent {
        ANY,
        WORDS,
        LINE
    }

    private final Prefilter prefilter;
    private final Dfa dfa;
    private final boolean escapesBar;
    private long matches;
    private byte[] bytes = {};
    private int blockEnd;
    private boolean filtered;
    private int lineStart;
    private int lineEnd;

    /** Takes patterns of which any may match. As in GNU grep, each line of one is a pattern of its own. */
    LineSearch(List<String> patterns, boolean fixed, boolean ignoreCase, Extent extent, int dfaCapacity) {
        PatternParser parser = new PatternParser(ignoreCase);
        List<Node> alternatives = new ArrayList<>();
        for (String pattern : patterns) {
            for (String line : pattern.split("\n", -1)) {
                alternatives.add(fixed ? parser.fixed(line) : parser.extended(line));
            }
        }
        Node any = alternatives.size() == 1 ? alternatives.get(0) : new Node.Choice(alternatives);
        Node whole = switch (extent) {
            case ANY -> any;
            case WORDS -> new Node.Sequence(List.of(Anchor.NO_WORD_BEFORE, any, Anchor.NO_WORD_AFTER));
            case LINE -> new Node.Sequence(List.of(Anchor.LINE_START, any, Anchor.LINE_END));
        };
        // A file with CRLF gives the lines that the same file with LF gives, unless the pattern asks about the CR.
        dfa = new Dfa(new Nfa(whole), isAnchored(whole), !parser.mentionsCarriageReturn(), dfaCapacity);
        prefilter = new Prefilter(whole);
        escapesBar = parser.escapesBar();
    }

    private static boolean isAnchored(Node node) {
        return node == Anchor.LINE_START
                || (node instanceof Node.Sequence sequence
                        && !sequence.parts().isEmpty()
                        && isAnchored(sequence.parts().get(0)));
    }

    /** Has the summary explain a job without matches, if its pattern looks written in the basic syntax. */
    void hintIfNothingMatches(Plan plan) {
        if (escapesBar) {
            Counter hint = plan.counter("Hint: \\| matches a bar, and a plain | means \"or\". Lines that matched");
            plan.onCleanUp(() -> hint.add(matches));
        }
    }

    /** Starts on whole lines, of which only the last may lack its LF. */
    void begin(byte[] block, int from, int to) {
        bytes = block;
        blockEnd = to;
        lineEnd = from;
        filtered = prefilter.begin(block, from, to);
    }

    /** Moves to the block's next matching line, and returns whether there is one. */
    boolean next() {
        while (lineEnd < blockEnd) {
            int place = filtered ? prefilter.next(bytes, lineEnd, blockEnd) : dfa.find(bytes, lineEnd, blockEnd);
            if (place < 0 || (filtered && place == blockEnd)) {
                return false;
            }
            lineStart = Math.max(lineEnd, Bytes.lastIndexOf(bytes, lineEnd, place, LF) + 1);
            int lineFeed = Bytes.indexOf(bytes, place, blockEnd, LF);
            lineEnd = lineFeed < 0 ? blockEnd : lineFeed + 1;
            if (!filtered || dfa.find(bytes, lineStart, lineEnd) >= 0) {
                matches++;
                return true;
            }
        }
        return false;
    }

    /** Returns whether any line of a text matches. An empty text is one line. */
    boolean isIn(Text text) {
        return (text.isEmpty()
                        ? dfa.find(EMPTY_LINE, 0, 1)
                        : dfa.find(text.array(), text.offset(), text.offset() + text.length()))
                >= 0;
    }

    int lineStart() {
        return lineStart;
    }

    /** Returns the place after the line and its LF. */
    int lineEnd() {
        return lineEnd;
    }
}
