package dev.fanfold.api;

import dev.fanfold.api.unstable.bytes.WordEdges;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** Lends the words of a text one by one. */
@SuppressWarnings("IterableAndIterator") // One object for both keeps a line's words free of allocation.
final class WordScanner implements Iterable<Text>, Iterator<Text> {
    private static final int WORDS_PER_ROUND = 64;

    private final WordEdges finder = new WordEdges(WORDS_PER_ROUND);
    private final int[] edges = finder.edges();
    private final Text word = new Text();
    private byte[] bytes = word.array();
    private int edgeCount;
    private int nextEdge;
    private boolean finished = true;

    WordScanner start(byte[] text, int from, int to) {
        bytes = text;
        finder.start(text, from, to);
        edgeCount = 0;
        nextEdge = 0;
        finished = false;
        return this;
    }

    boolean isFinished() {
        return finished;
    }

    @Override
    public Iterator<Text> iterator() {
        if (finished || nextEdge > 0) {
            throw new IllegalStateException("Words can be iterated once. Call words() again.");
        }
        return this;
    }

    @Override
    public boolean hasNext() {
        return nextEdge < edgeCount || findMore();
    }

    @Override
    public Text next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        int edge = nextEdge;
        nextEdge = edge + 2;
        int start = edges[edge];
        return word.set(bytes, start, edges[edge + 1] - start);
    }

    private boolean findMore() {
        edgeCount = 2 * finder.nextRound();
        nextEdge = 0;
        finished = edgeCount == 0;
        return !finished;
    }
}
