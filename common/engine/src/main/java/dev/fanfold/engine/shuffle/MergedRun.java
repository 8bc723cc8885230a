package dev.fanfold.engine.shuffle;

import java.util.List;

/** Merges sorted runs through a tree of losers. Equal keys come in the order of their runs. */
final class MergedRun extends Run {
    private static final long EXHAUSTED = Long.MAX_VALUE - Long.BYTES;

    private final Run[] runs;
    private final long[] prefixes;

    /** Node {@code i} has children {@code 2i} and {@code 2i + 1}, and run {@code r} is node {@code runs.length + r}. */
    private final int[] losers;

    private int winner = -1;

    MergedRun(List<Run> runs) {
        this.runs = runs.toArray(new Run[0]);
        this.prefixes = new long[runs.size()];
        this.losers = new int[runs.size()];
    }

    @Override
    public boolean next() {
        int best = winner < 0 ? play(1) : replay(winner);
        winner = best;
        Run run = runs[best];
        key = run.key;
        value = run.value;
        return prefixes[best] != EXHAUSTED;
    }

    @Override
    public void close() {
        for (Run run : runs) {
            run.close();
        }
    }

    private int play(int node) {
        if (node >= runs.length) {
            advance(node - runs.length);
            return node - runs.length;
        }
        int left = play(2 * node);
        int right = play(2 * node + 1);
        boolean leftWins = prefixes[left] == prefixes[right] ? winsTie(left, right) : prefixes[left] < prefixes[right];
        losers[node] = leftWins ? right : left;
        return leftWins ? left : right;
    }

    private int replay(int run) {
        int best = run;
        long prefix = advance(run);
        for (int node = (runs.length + run) >> 1; node > 0; node >>= 1) {
            int rival = losers[node];
            long lead = prefixes[rival] - prefix;
            // All ones if the rival wins. Who wins is a coin toss, so masks beat a branch.
            long swap = lead != 0 ? lead >> 63 : winsTie(rival, best) ? -1 : 0;
            int change = (rival ^ best) & (int) swap;
            losers[node] = rival ^ change;
            best ^= change;
            prefix += lead & swap;
        }
        return best;
    }

    private long advance(int index) {
        Run run = runs[index];
        long prefix = run.next() ? KeyPrefix.of(run.key, 0) : EXHAUSTED;
        prefixes[index] = prefix;
        return prefix;
    }

    private boolean winsTie(int one, int other) {
        int order = KeyPrefix.isWhole(prefixes[one]) ? 0 : runs[one].key.compareTo(runs[other].key);
        return order != 0 ? order < 0 : one < other;
    }
}
