package dev.fanfold.jobs.grep;

import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.bytes.Utf8;
import dev.fanfold.jobs.grep.Node.Neighbour;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds matching lines with one table look-up a character. The table is filled from the {@link Nfa} as the input needs
 * it and starts afresh when it is full, so memory is bounded and time is linear in the input for every pattern.
 *
 * <p>A state is the offset of its row, which has a cell for each of the {@link Alphabet}'s groups. A match is seen on
 * the character after it, since anchors depend on that one too.
 */
final class Dfa {
    /** The ints that the table and its states may take: 16 MiB. */
    static final int DEFAULT_CAPACITY = 4 << 20;

    private static final int LINE_START = 0;
    private static final int UNKNOWN = -1;
    private static final int MATCH = -2;

    /** No match can end in the rest of the line. */
    private static final int HOPELESS = -3;

    private static final int STATE_OVERHEAD_INTS = 24;

    private final Nfa nfa;
    private final Alphabet alphabet;
    private final boolean crlfEndsLine;
    private final boolean anchored;
    private final int capacity;
    private final int[] groupOfByte = new int[256];
    private final List<Progress> rows = new ArrayList<>();
    private final Map<Progress, Integer> stateOf = new HashMap<>();

    /** What a match that begins at a character reaches. It is the same from every state, and costly for many words. */
    private final Map<Neighbour, Map<Integer, int @Nullable []>> beginnings = new EnumMap<>(Neighbour.class);

    private int[] table = {};
    private int rowLength;
    private int usedInts;
    private int state;

    /** {@code anchored} says that every match starts where a line does. */
    Dfa(Nfa nfa, boolean anchored, boolean crlfEndsLine, int capacity) {
        this.anchored = anchored;
        this.nfa = nfa;
        this.alphabet = new Alphabet(nfa);
        this.crlfEndsLine = crlfEndsLine;
        this.capacity = capacity;
        for (int ascii = 0; ascii < 0x80; ascii++) {
            groupOfByte[ascii] = alphabet.groupOf(ascii);
        }
        groupOfByte['\r'] = Alphabet.UNDECODED;
        reset();
    }

    /**
     * Returns a place in the first line that matches, or -1. The place may be that of the line's end.
     *
     * @param from the start of a line
     * @param to the place after an LF, or after a last line that has none
     */
    int find(byte[] bytes, int from, int to) {
        state = LINE_START;
        for (int at = from; (at = runKnown(bytes, at, to)) < to; ) {
            // Text that is not ASCII stays in this loop.
            do {
                int size = Utf8.sizeAt(bytes, at, to);
                int character = size == 0 ? CharacterSet.INVALID : Utf8.codePointAt(bytes, at, size);
                boolean partOfLineEnd = character == '\r' && crlfEndsLine && at + 1 < to && bytes[at + 1] == '\n';
                if (!partOfLineEnd && matchesBefore(alphabet.groupOf(character))) {
                    return at;
                }
                at += Math.max(size, 1);
                if (state == HOPELESS) {
                    at = Bytes.indexOf(bytes, at, to, (byte) '\n') + 1;
                    if (at == 0) {
                        return -1;
                    }
                    state = LINE_START;
                }
            } while (at < to && bytes[at] < 0);
        }
        return to > from && bytes[to - 1] != '\n' && matchesBefore(Alphabet.LINE_END) ? to : -1;
    }

    /** Follows the table up to a byte whose cell leads to no state, and returns that byte's place. */
    private int runKnown(byte[] bytes, int from, int to) {
        int[] cells = table;
        int[] groups = groupOfByte;
        int current = state;
        int at = from;
        for (; at < to; at++) {
            int next = cells[current + groups[bytes[at] & 0xFF]];
            if (next < 0) {
                break;
            }
            current = next;
        }
        state = current;
        return at;
    }

    /** Moves past a character of a group, unless a match ends before it. */
    private boolean matchesBefore(int group) {
        int next = group < rowLength ? table[state + group] : UNKNOWN;
        if (next == UNKNOWN) {
            next = learn(group);
        }
        if (next == MATCH) {
            return true;
        }
        state = next;
        return false;
    }

    private int learn(int group) {
        Progress current = rows.get(state / rowLength);
        if (group >= rowLength || usedInts > capacity) {
            reset();
            state = intern(current);
        }
        Neighbour after = alphabet.neighbour(group);
        int[] begun = beginning(current.before, group);
        int[] continued = nfa.step(current.nfaStates, current.before, after, alphabet.holders(group));
        int next = MATCH;
        if (begun != null && continued != null) {
            boolean hopeless = anchored && begun.length + continued.length == 0 && after != Neighbour.LINE_EDGE;
            next = hopeless ? HOPELESS : intern(new Progress(union(begun, continued), after));
        }
        table[state + group] = next;
        return next;
    }

    private int @Nullable [] beginning(Neighbour before, int group) {
        Map<Integer, int @Nullable []> byGroup = beginnings.computeIfAbsent(before, unused -> new HashMap<>());
        if (!byGroup.containsKey(group)) {
            int[] reached =
                    nfa.step(new int[] {nfa.start()}, before, alphabet.neighbour(group), alphabet.holders(group));
            byGroup.put(group, reached);
            usedInts += reached == null ? 0 : reached.length;
        }
        return byGroup.get(group);
    }

    private static int[] union(int[] some, int[] others) {
        int[] all = Arrays.copyOf(some, some.length + others.length);
        System.arraycopy(others, 0, all, some.length, others.length);
        Arrays.sort(all);
        int distinct = 0;
        for (int number : all) {
            if (distinct == 0 || all[distinct - 1] != number) {
                all[distinct++] = number;
            }
        }
        return Arrays.copyOf(all, distinct);
    }

    private int intern(Progress progress) {
        int fresh = rows.size() * rowLength;
        Integer known = stateOf.putIfAbsent(progress, fresh);
        if (known != null) {
            return known;
        }
        rows.add(progress);
        usedInts += rowLength + progress.nfaStates.length + STATE_OVERHEAD_INTS;
        if (table.length < fresh + rowLength) {
            table = Arrays.copyOf(table, 2 * (fresh + rowLength));
        }
        Arrays.fill(table, fresh, fresh + rowLength, UNKNOWN);
        return fresh;
    }

    private void reset() {
        rows.clear();
        stateOf.clear();
        beginnings.clear();
        usedInts = 0;
        // Room for groups that only later input shows.
        rowLength = alphabet.size() + alphabet.size() / 4 + 2;
        intern(new Progress(new int[0], Neighbour.LINE_EDGE));
    }

    /** What a state stands for: how far the matches that began earlier in the line have come. */
    private static final class Progress {
        final int[] nfaStates;
        final Neighbour before;

        Progress(int[] nfaStates, Neighbour before) {
            this.nfaStates = nfaStates;
            this.before = before;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Progress that && before == that.before && Arrays.equals(nfaStates, that.nfaStates);
        }

        @Override
        public int hashCode() {
            return 31 * Arrays.hashCode(nfaStates) + before.hashCode();
        }
    }
}
