package dev.fanfold.engine.flow;

import dev.fanfold.api.Group;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** Walks a sorted run key by key, at first before them all. Values that the job leaves unread are passed over. */
final class GroupCursor<K, V> implements Group<K, V> {
    private final PairCursor<K, V> pairs;
    private final TextBuilder heldKey = new TextBuilder();
    private final Text lentKey = new Text();
    private final Iterator<V> iterator = new Values();
    private final Iterable<V> iterable = this::iterateOnce;
    private State state = State.BEFORE_ALL;
    private boolean iterated;

    /** Where the run stands. */
    private enum State {
        BEFORE_ALL,
        AT_NEW_VALUE,
        AT_TAKEN_VALUE,
        AT_NEXT_KEY,
        AFTER_ALL
    }

    GroupCursor(PairCursor<K, V> pairs) {
        this.pairs = pairs;
    }

    boolean next() {
        if (state == State.BEFORE_ALL) {
            state = pairs.next() ? State.AT_NEXT_KEY : State.AFTER_ALL;
        }
        while (nextValue()) {}
        if (state == State.AFTER_ALL) {
            return false;
        }
        heldKey.clear().append(pairs.run().key());
        state = State.AT_NEW_VALUE;
        iterated = false;
        return true;
    }

    @Override
    public K key() {
        return pairs.keys().decode(lentKey.set(encodedKey(), 0, heldKey.length()));
    }

    @Override
    public Iterable<V> values() {
        return iterable;
    }

    Text encodedKey() {
        return heldKey.text();
    }

    /** Moves the run to the key's next value, and returns whether there is one. */
    boolean nextValue() {
        boolean found = hasValue();
        if (found) {
            state = State.AT_TAKEN_VALUE;
        }
        return found;
    }

    private boolean hasValue() {
        if (state == State.AT_TAKEN_VALUE) {
            if (!pairs.next()) {
                state = State.AFTER_ALL;
            } else {
                state = pairs.run().key().equals(encodedKey()) ? State.AT_NEW_VALUE : State.AT_NEXT_KEY;
            }
        }
        return state == State.AT_NEW_VALUE;
    }

    private Iterator<V> iterateOnce() {
        if (iterated) {
            throw new IllegalStateException("A key's values are streamed, so they can be iterated only once.");
        }
        iterated = true;
        return iterator;
    }

    private final class Values implements Iterator<V> {
        @Override
        public boolean hasNext() {
            return hasValue();
        }

        @Override
        public V next() {
            if (!nextValue()) {
                throw new NoSuchElementException();
            }
            return pairs.value();
        }
    }
}
