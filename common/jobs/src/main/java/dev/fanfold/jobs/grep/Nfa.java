package dev.fanfold.jobs.grep;

import dev.fanfold.api.UsageException;
import dev.fanfold.jobs.grep.Node.Anchor;
import dev.fanfold.jobs.grep.Node.Neighbour;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Thompson's automaton for a pattern, whose states are followed all at once. */
final class Nfa {
    /** How many parts a pattern may have once its counts are written out. */
    static final int MAX_PARTS = 500_000;

    private sealed interface State {}

    private record Consume(int set, int next) implements State {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared, and a loop is closed by writing to it.
    private record Fork(int[] next) implements State {}

    private record Require(Anchor anchor, int next) implements State {}

    private record Accept() implements State {}

    private final List<State> states = new ArrayList<>();
    private final List<CharacterSet> sets = new ArrayList<>();
    private final IdentityHashMap<CharacterSet, Integer> setNumbers = new IdentityHashMap<>();
    private final int start;
    private final int[] pending;
    private final int[] reached;
    private final long[] visitedInStep;
    private int pendingCount;
    private long steps;
    private int parts;
    private boolean looksAtWords;

    Nfa(Node pattern) {
        start = compile(pattern, add(new Accept()));
        pending = new int[states.size()];
        reached = new int[states.size()];
        visitedInStep = new long[states.size()];
    }

    /** Returns the pattern's sets, whose places here are the bits that {@link #step} takes. */
    List<CharacterSet> sets() {
        return sets;
    }

    /** Returns whether any anchor tells word characters from others. */
    boolean looksAtWords() {
        return looksAtWords;
    }

    /** Returns the state from which a match begins. */
    int start() {
        return start;
    }

    /**
     * Reads one character.
     *
     * @param current the states just after the last character
     * @param holders the sets that hold the character
     * @return the states just after it, in any order and perhaps repeated, or null if a match ends just before it
     */
    int @Nullable [] step(int[] current, Neighbour before, Neighbour after, BitSet holders) {
        int count = 0;
        steps++;
        pendingCount = 0;
        for (int number : current) {
            visit(number);
        }
        while (pendingCount > 0) {
            State state = states.get(pending[--pendingCount]);
            if (state instanceof Consume consume) {
                if (holders.get(consume.set())) {
                    reached[count++] = consume.next();
                }
            } else if (state instanceof Fork fork) {
                for (int next : fork.next()) {
                    visit(next);
                }
            } else if (state instanceof Require require) {
                if (require.anchor().holds(before, after)) {
                    visit(require.next());
                }
            } else {
                return null;
            }
        }
        return Arrays.copyOf(reached, count);
    }

    private void visit(int number) {
        if (visitedInStep[number] != steps) {
            visitedInStep[number] = steps;
            pending[pendingCount++] = number;
        }
    }

    /** Adds the states that match a node and then go on to {@code next}, and returns the first. */
    private int compile(Node node, int next) {
        if (++parts > MAX_PARTS) {
            throw new UsageException("The pattern has more than " + MAX_PARTS
                    + " parts once its counts are written out. Use smaller counts or fewer patterns.");
        }
        if (node instanceof Node.OneOf one) {
            return add(new Consume(numberOf(one.set()), next));
        }
        if (node instanceof Anchor anchor) {
            looksAtWords |= anchor != Anchor.LINE_START && anchor != Anchor.LINE_END;
            return add(new Require(anchor, next));
        }
        if (node instanceof Node.Sequence sequence) {
            int first = next;
            for (int i = sequence.parts().size() - 1; i >= 0; i--) {
                first = compile(sequence.parts().get(i), first);
            }
            return first;
        }
        if (node instanceof Node.Choice choice) {
            int[] firsts = new int[choice.alternatives().size()];
            for (int i = 0; i < firsts.length; i++) {
                firsts[i] = compile(choice.alternatives().get(i), next);
            }
            return add(new Fork(firsts));
        }
        return compileRepeat((Node.Repeat) node, next);
    }

    private int compileRepeat(Node.Repeat repeat, int next) {
        int first = next;
        int required = repeat.min();
        if (repeat.max() == Node.Repeat.UNBOUNDED) {
            int[] againOrOn = {next, next};
            int loop = add(new Fork(againOrOn));
            againOrOn[0] = compile(repeat.body(), loop);
            // The loop's own copy of the body serves as the last required one, or nested pluses would double each time.
            first = required-- > 0 ? againOrOn[0] : loop;
        }
        for (int optional = repeat.max() - repeat.min(); optional > 0; optional--) {
            first = add(new Fork(new int[] {compile(repeat.body(), first), next}));
        }
        for (; required > 0; required--) {
            first = compile(repeat.body(), first);
        }
        return first;
    }

    private int numberOf(CharacterSet set) {
        Integer known = setNumbers.putIfAbsent(set, sets.size());
        if (known != null) {
            return known;
        }
        sets.add(set);
        return sets.size() - 1;
    }

    private int add(State state) {
        states.add(state);
        return states.size() - 1;
    }
}
