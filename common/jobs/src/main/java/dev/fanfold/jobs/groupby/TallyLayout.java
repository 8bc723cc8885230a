package dev.fanfold.jobs.groupby;

import dev.fanfold.api.Tallies;

/**
 * Where a query's figures lie in a tally, and how two tallies combine: first each {@link Sum}, then each {@link Least}.
 * Every sum knows the number of rows, so only a query without one spends a long on that, the first.
 */
final class TallyLayout implements Tallies.Combiner {
    private final int sumsEnd;
    private final int extremesStart;
    private final int width;
    private final long[] rescaled;

    TallyLayout(Grouping query) {
        sumsEnd = Sum.WIDTH * query.sums();
        extremesStart = Math.max(1, sumsEnd);
        width = extremesStart + Least.WIDTH * query.extremes().size();
        rescaled = new long[2 * sumsEnd];
    }

    int width() {
        return width;
    }

    int sumAt(int slot) {
        return Sum.WIDTH * slot;
    }

    int extremeAt(int slot) {
        return extremesStart + Least.WIDTH * slot;
    }

    /** Returns the tally of one row without values. */
    long[] blankRow() {
        long[] tally = new long[width];
        tally[0] = 1;
        for (int at = 0; at < sumsEnd; at += Sum.WIDTH) {
            Sum.setBlank(tally, at);
        }
        return tally;
    }

    long rows(long[] tally) {
        return sumsEnd == 0 ? tally[0] : Sum.rows(tally, 0);
    }

    @Override
    public boolean tryCombine(long[] into, int intoAt, long[] next, int nextAt) {
        if (sumsEnd == 0) {
            into[intoAt] += next[nextAt];
        } else if (sumsEnd == Sum.WIDTH && Sum.canAdd(into, intoAt, next, nextAt)) {
            Sum.add(into, intoAt, next, nextAt);
        } else if (!tryAddAll(into, intoAt, next, nextAt)) {
            return false;
        }
        for (int at = extremesStart; at < width; at += Least.WIDTH) {
            Least.keepLesser(into, intoAt + at, next, nextAt + at);
        }
        return true;
    }

    /** Works on copies, since no sum may change unless all can. */
    private boolean tryAddAll(long[] into, int intoAt, long[] next, int nextAt) {
        long[] both = rescaled;
        for (int at = 0; at < sumsEnd; at += Sum.WIDTH) {
            int other = sumsEnd + at;
            copySum(into, intoAt + at, both, at);
            copySum(next, nextAt + at, both, other);
            Sum.rescale(both, at, Sum.scale(both, other));
            Sum.rescale(both, other, Sum.scale(both, at));
            if (!Sum.canAdd(both, at, both, other)) {
                return false;
            }
            Sum.add(both, at, both, other);
        }
        for (int at = 0; at < sumsEnd; at += Sum.WIDTH) {
            copySum(both, at, into, intoAt + at);
        }
        return true;
    }

    private static void copySum(long[] from, int fromAt, long[] to, int toAt) {
        to[toAt] = from[fromAt];
        to[toAt + 1] = from[fromAt + 1];
    }
}
