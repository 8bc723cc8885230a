package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.Cursor;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Sorts each bucket of {@link Fingerprints}, and links the records whose hashes meet there. */
final class Buckets implements Mapper<Cursor<Long, Text>, PairEmitter<Long, Text>> {
    static final int SIZE_BITS = 20;

    private final Hooks hooks;
    private final @Nullable Double threshold;
    private final Links.Kind kind;

    /** Without a threshold, the buckets hold digests, and otherwise bands. */
    Buckets(Hooks hooks, @Nullable Double threshold, Links.Kind kind) {
        this.hooks = hooks;
        this.threshold = threshold;
        this.kind = kind;
    }

    @Override
    public void map(Cursor<Long, Text> blocks, PairEmitter<Long, Text> out) {
        Links links = kind.open(hooks, out);
        SortedTuples tuples = new SortedTuples(threshold == null ? 3 : 2, hooks);
        long bucket = -1;
        for (boolean more = true; more; ) {
            more = blocks.next();
            long key = more ? blocks.key() : Long.MAX_VALUE;
            if (key != bucket && Places.isBucket(key)) {
                tuples.drain(threshold == null ? new EqualDigests(links) : new SharedBands(links, threshold));
                bucket = key;
            }
            if (more && key == bucket) {
                tuples.add(blocks.value());
            }
        }
        links.finish();
    }

    /** Links each record to the first with its digest. */
    private static final class EqualDigests implements SortedTuples.Visitor {
        private final Links links;
        private long current = -1;

        /** The second half and the place of each digest with the current first half, of which there is nearly always one. */
        private long[] seen = new long[2];

        private int end;

        EqualDigests(Links links) {
            this.links = links;
        }

        @Override
        public void accept(long firstHalf, long secondHalf, long place) {
            end = firstHalf == current ? end : 0;
            current = firstHalf;
            for (int at = 0; at < end; at += 2) {
                if (seen[at] == secondHalf) {
                    if (!Places.isReference(place)) {
                        links.add(seen[at + 1], place);
                    }
                    return;
                }
            }
            if (end == seen.length) {
                seen = Arrays.copyOf(seen, 2 * end);
            }
            seen[end++] = secondHalf;
            seen[end++] = place;
        }
    }

    /**
     * Takes the texts that share a band by their number of words, and links each to one other, so that the work is linear.
     * That is the shortest: of texts with a common core, it is the nearest to all others. One that is too long to be
     * like it becomes the next leader, and is itself linked to the longest so far.
     */
    private static final class SharedBands implements SortedTuples.Visitor {
        private final Links links;
        private final double threshold;
        private long last = -1;
        private long firstOfLastSize;
        private long leader;
        private long leaderWords;

        SharedBands(Links links, double threshold) {
            this.links = links;
            this.threshold = threshold;
        }

        @Override
        public void accept(long bandAndSize, long place, long unused) {
            long words = bandAndSize & ((1 << SIZE_BITS) - 1);
            boolean shared = (bandAndSize ^ last) >>> SIZE_BITS == 0;
            if (shared && (double) leaderWords >= threshold * (double) words) {
                links.add(leader, place);
            } else {
                if (shared) {
                    links.add(firstOfLastSize, place);
                }
                leader = place;
                leaderWords = words;
            }
            firstOfLastSize = bandAndSize == last ? firstOfLastSize : place;
            last = bandAndSize;
        }
    }
}
