package dev.fanfold.jobs.dedupe;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.jobs.rows.BucketBlocks;
import dev.fanfold.jobs.similarity.Bands;
import dev.fanfold.jobs.similarity.Sketcher;
import dev.fanfold.jobs.similarity.Sketches;
import dev.fanfold.table.batch.Batch;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first pass over an input. It sends each record's digest, or its bands, to their buckets, and its card to its range.
 *
 * <p>A digest is two values of PolymurHash, under keys that were drawn after the input was made. For any two different
 * records of up to {@code n} bytes, each agrees with a chance under {@code n / 2^60}.
 */
final class Fingerprints implements Mapper<Batch, PairEmitter<Long, Text>> {
    private final Plan plan;
    private final boolean reference;
    private final List<Contents> contents;
    private final @Nullable Names names;
    private final @Nullable Double threshold;
    private final int runWords;
    private final List<Long> secret;
    private @Nullable Running running;

    /** Each of the contents makes a record of each row. Records are listed if they have names. */
    Fingerprints(Plan plan, boolean reference, List<Contents> contents, @Nullable Names names) {
        Arguments arguments = Arguments.of(plan);
        this.plan = plan;
        this.reference = reference;
        this.names = names;
        threshold = arguments.find(DedupeOptions.NEAR);
        runWords = arguments.get(DedupeOptions.NGRAM);
        secret = arguments.all(DedupeOptions.SECRET);
        this.contents = contents;
    }

    @Override
    public void map(Batch batch, PairEmitter<Long, Text> out) throws IOException {
        running = running != null ? running : new Running(out);
        contents.forEach(content -> content.start(batch));
        if (reference) {
            plan.counter("records in --against").add(batch.size());
        }
        running.add(batch);
    }

    @Override
    public void finish(PairEmitter<Long, Text> out) {
        if (running != null) {
            running.tuples.flush();
            running.cards.flush(out);
            running.sizes.count();
        }
    }

    /** What only a task of this very stage needs. */
    private final class Running {
        private final Hasher64 firstHasher = Hashing.polymurHash2_0(0, secret.get(0));
        private final Hasher64 secondHasher = Hashing.polymurHash2_0(0, secret.get(1));
        private final @Nullable Sketcher sketcher = threshold == null ? null : new Sketcher(runWords);
        private final Bands bands = Bands.forThreshold(threshold == null ? 1 : threshold);
        private final Cards cards = new Cards();
        private final Sizes sizes = new Sizes(plan);
        private final TextBuilder card = new TextBuilder();
        private final Text nothing = new Text();
        private final PairEmitter<Long, Text> out;
        private final BucketBlocks tuples;
        private long place = Places.first(plan.task().index(), reference);

        Running(PairEmitter<Long, Text> out) {
            this.out = out;
            tuples = new BucketBlocks(
                    Hooks.of(plan).memoryBytes(), (block, bucket) -> out.emit(Places.bucketKey(bucket), block));
        }

        void add(Batch batch) throws IOException {
            Contents[] all = contents.toArray(new Contents[0]);
            for (int row = 0; row < batch.size(); row++) {
                for (Contents each : all) {
                    Text content = each.of(row);
                    if (content == null && reference) {
                        continue;
                    }
                    if (sketcher == null && names == null) {
                        addDigest(content);
                    } else {
                        addWithCard(content, batch, row);
                    }
                    place++;
                }
            }
        }

        private void addWithCard(@Nullable Text content, Batch batch, int row) throws IOException {
            long size = names == null || reference ? 0 : sizes.keep(batch, row);
            Card.start(names == null ? nothing : names.of(batch, row), size, card.clear());
            if (sketcher == null) {
                addDigest(content);
            } else if (content != null) {
                addBands(content, sketcher);
            }
            cards.send(place, card.text(), out);
        }

        private void addDigest(@Nullable Text content) {
            long first = content == null ? 0 : hash(firstHasher, content);
            long second = content == null ? 0 : hash(secondHasher, content);
            tuples.add(bucketOf(first), 3, first >>> 1, second, place);
        }

        private void addShort(Text normalized) {
            if (!normalized.isEmpty()) {
                long first = hash(firstHasher, normalized);
                long second = hash(secondHasher, normalized);
                Sketches.appendDigest(first, second, card);
                addBand(first, 0);
                addBand(second, 0);
            }
        }

        private void addBands(Text text, Sketcher words) {
            if (!words.read(text)) {
                addShort(Sketcher.normalize(text));
                return;
            }
            words.appendSketch(card);
            long all = 0;
            for (int band = 0; band < bands.count(); band++) {
                long hash = words.band(band * bands.width(), bands.width());
                addBand(hash, words.words());
                all += hash;
            }
            // Whatever other texts lead those bands, copies meet in this one.
            addBand(~all, words.words());
        }

        private void addBand(long hash, int words) {
            long size = Math.min(words, (1 << Buckets.SIZE_BITS) - 1);
            tuples.add(bucketOf(hash), 2, hash >>> (1 + Buckets.SIZE_BITS) << Buckets.SIZE_BITS | size, place, 0);
        }
    }

    private static int bucketOf(long hash) {
        return (int) hash & (BucketBlocks.BUCKETS - 1);
    }

    private static long hash(Hasher64 hasher, Text text) {
        return hasher.hashBytesToLong(text.array(), text.offset(), text.length());
    }
}
