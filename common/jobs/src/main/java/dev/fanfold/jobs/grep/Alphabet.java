package dev.fanfold.jobs.grep;

import dev.fanfold.jobs.grep.Node.Neighbour;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sorts characters, as they are met, into numbered groups whose members a pattern cannot tell apart. */
final class Alphabet {
    /** No group: a byte that must be decoded before its group is known. */
    static final int UNDECODED = 0;

    static final int LINE_END = 1;

    private static final int PAGE_BITS = 8;

    private final Nfa nfa;
    private final int wordBit;
    private final int[][] pages = new int[(CharacterSet.INVALID >> PAGE_BITS) + 1][];
    private final Map<BitSet, Integer> groups = new HashMap<>();
    private final List<BitSet> holders = new ArrayList<>(List.of(new BitSet(), new BitSet()));

    Alphabet(Nfa nfa) {
        this.nfa = nfa;
        this.wordBit = nfa.sets().size();
    }

    /** Returns how many numbers are in use so far. */
    int size() {
        return holders.size();
    }

    int groupOf(int character) {
        int[] page = pages[character >> PAGE_BITS];
        if (page == null) {
            page = new int[1 << PAGE_BITS];
            pages[character >> PAGE_BITS] = page;
        }
        int index = character & ((1 << PAGE_BITS) - 1);
        if (page[index] == UNDECODED) {
            page[index] = character == '\n' ? LINE_END : classify(character);
        }
        return page[index];
    }

    /** Returns which of the pattern's sets hold a group's characters. */
    BitSet holders(int group) {
        return holders.get(group);
    }

    Neighbour neighbour(int group) {
        if (group == LINE_END) {
            return Neighbour.LINE_EDGE;
        }
        return holders(group).get(wordBit) ? Neighbour.WORD : Neighbour.OTHER;
    }

    private int classify(int character) {
        BitSet signature = new BitSet();
        for (int set = 0; set < wordBit; set++) {
            signature.set(set, nfa.sets().get(set).contains(character));
        }
        signature.set(wordBit, nfa.looksAtWords() && CharacterSet.isWord(character));
        Integer known = groups.putIfAbsent(signature, holders.size());
        if (known != null) {
            return known;
        }
        holders.add(signature);
        return holders.size() - 1;
    }
}
