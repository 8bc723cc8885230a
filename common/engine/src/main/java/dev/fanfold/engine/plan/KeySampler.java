package dev.fanfold.engine.plan;

import dev.fanfold.api.Emitter;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.engine.failure.Failures;
import dev.fanfold.engine.flow.Exchange;
import dev.fanfold.engine.flow.Origin;
import dev.fanfold.engine.flow.StageIo;
import dev.fanfold.engine.input.InputReader;
import dev.fanfold.engine.input.ListedInput;
import dev.fanfold.engine.input.ReadAhead;
import dev.fanfold.engine.input.Reading;
import dev.fanfold.engine.input.Slice;
import dev.fanfold.engine.shuffle.Merger;
import dev.fanfold.engine.shuffle.PairSink;
import dev.fanfold.engine.shuffle.Run;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.ReadOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds range boundaries by running a shuffle's map side on small windows of its input. If that input is other
 * shuffles, their stages run on the windows first, each as one task. The windows depend on the input
 * and the number of reducers alone. Any boundaries give the right result, so whatever goes wrong here is left for the
 * real tasks to report.
 */
final class KeySampler implements StageIo {
    private static final int WINDOW_BYTES = 2 << 10;
    private static final int WINDOWS_PER_REDUCER = 16;

    /** A window of Parquet costs a page of each column, so there are fewer, with more keys. */
    private static final int GROUPS_PER_REDUCER = 4;

    private static final int MIN_WINDOWS = 64;
    private static final int MAX_WINDOWS = 4096;
    private static final int KEYS_PER_WINDOW = 32;

    /** Bounds what is read of a file that cannot be cut, and whose records emit nothing. */
    private static final int RECORDS_PER_WINDOW = 256;

    private static final int MAX_KEY_BYTES = 1 << 10;

    /** Bounds the search for a record's start in a file that can be cut. */
    private static final int MAX_RECORD_BYTES = 256 << 10;

    /** Both sides of a join, and the shuffle after it, hold their samples at once. */
    private static final int SHARE_OF_BUDGET = 8;

    private final TaskResources resources;
    private final ReadOptions options;
    private final Consumer<InputReader> onReader;
    private final Origin origin;
    private final InputSurvey inputs;
    private final int reducers;
    private final List<Text> keys = new ArrayList<>();
    private long keysWanted;
    private long recordsWanted;

    /** Ends the reading of one window. */
    private static final class Enough extends RuntimeException {
        Enough() {
            super(null, null, false, false);
        }
    }

    /** {@code onReader} learns which reader the job's code is fed by. */
    KeySampler(
            TaskResources resources,
            ReadOptions options,
            Consumer<InputReader> onReader,
            InputSurvey inputs,
            Origin origin,
            int reducers) {
        this.resources = resources;
        this.options = options;
        this.onReader = onReader;
        this.origin = origin;
        this.inputs = inputs;
        this.reducers = reducers;
    }

    void sample(Exchange<?, ?> shuffle) throws Exception {
        if (origin instanceof Origin.FromShuffles) {
            sampleAfterShuffles(shuffle);
            return;
        }
        shuffle.sample(this, key -> {
            if (keysWanted-- > 0) {
                keys.add(startOf(key));
            }
        });
    }

    /** Keys come in the order of an earlier shuffle here, so they are drawn from all, with a fixed seed. */
    private void sampleAfterShuffles(Exchange<?, ?> shuffle) {
        int most = windows() * KEYS_PER_WINDOW;
        SplittableRandom random = new SplittableRandom(0);
        long[] seen = {0};
        try {
            shuffle.sample(this, key -> {
                long place = random.nextLong(++seen[0]);
                if (keys.size() < most) {
                    keys.add(startOf(key));
                } else if (place < most) {
                    keys.set((int) place, startOf(key));
                }
            });
        } catch (Exception | StackOverflowError | AssertionError samplingEnded) {
            // A reducer may well refuse a key's values when it sees only some of them.
            resources.pulse();
        }
    }

    private static Text startOf(Text key) {
        return new Text().set(key, 0, Math.min(key.length(), MAX_KEY_BYTES)).copy();
    }

    private int windows() {
        return Math.max(MIN_WINDOWS, Math.min(MAX_WINDOWS, WINDOWS_PER_REDUCER * reducers));
    }

    List<Text> boundaries() {
        Collections.sort(keys);
        List<Text> boundaries = new ArrayList<>();
        for (int i = 1; i < reducers && !keys.isEmpty(); i++) {
            boundaries.add(keys.get((int) ((long) i * keys.size() / reducers)));
        }
        return boundaries;
    }

    @Override
    public <T> void readInput(Reading<T> reading, Emitter<T> out) {
        Listing listing = inputs.listing(((Origin.FromFiles) origin).input());
        int windows = windows();
        long stride = Math.max(WINDOW_BYTES, listing.bytes() / windows);
        int groupShare =
                (int) Math.max(1, Math.min(windows, listing.bytes() / stride) / ((long) GROUPS_PER_REDUCER * reducers));
        SliceCodec codec = new SliceCodec();
        long[] before = {0};
        try (ReadAhead ahead = new ReadAhead(resources, true)) {
            listing.replay((key, value) -> {
                long size = SliceCodec.bytes(key);
                long start = before[0];
                before[0] += size;
                if (Math.floorMod(-start, stride) < size) {
                    new FileWindows<>(codec.read(key, value), start, stride, groupShare, reading, out).addTo(ahead);
                }
            });
            ahead.finish();
        }
        keysWanted = KEYS_PER_WINDOW;
    }

    /** The windows that fall into one file. */
    private final class FileWindows<T> {
        private final Slice file;
        private final long start;
        private final long stride;
        private final long first;
        private final int groupShare;
        private final Reading<T> reading;
        private final Emitter<T> out;
        private FileProbe.@Nullable Cuts cuts;

        /** The file is at {@code start} of all input. Of Parquet, one window stands for {@code groupShare}. */
        FileWindows(Slice file, long start, long stride, int groupShare, Reading<T> reading, Emitter<T> out) {
            this.file = file;
            this.start = start;
            this.stride = stride;
            this.first = Math.floorMod(-start, stride);
            this.groupShare = groupShare;
            this.reading = reading;
            this.out = out;
        }

        /** Windows that lie near each other are fetched as one, before it is known whether the file can be cut. */
        void addTo(ReadAhead ahead) {
            long together = stride > ReadAhead.NEAR_BYTES ? 1 : Math.max(1, ahead.pieceBytes() / stride);
            for (long from = first; from < file.to(); from += together * stride) {
                Slice span = file.part(from, Math.min(file.to(), from + (together - 1) * stride + WINDOW_BYTES));
                ahead.add(span, () -> read(span));
            }
        }

        private void read(Slice span) {
            if (cuts == null) {
                cuts = new FileProbe(resources, options, reading).cuts(file);
                if (cuts == FileProbe.Cuts.NOWHERE) {
                    readWindow(file, 1 + (file.to() - first - 1) / stride, options.maxRecordBytes(), reading, out);
                }
            }
            int share = cuts == FileProbe.Cuts.AT_RECORDS ? 1 : groupShare;
            for (long from = span.from(); from < span.to() && cuts != FileProbe.Cuts.NOWHERE; from += stride) {
                if ((start + from) / stride % share == share / 2) {
                    Slice window = file.part(from, Math.min(file.to(), from + WINDOW_BYTES));
                    readWindow(window, share, MAX_RECORD_BYTES, reading, out);
                }
            }
        }
    }

    private <T> void readWindow(Slice window, long share, int maxRecordBytes, Reading<T> reading, Emitter<T> out) {
        keysWanted = share * KEYS_PER_WINDOW;
        recordsWanted = share * RECORDS_PER_WINDOW;
        ReadOptions strict = new ReadOptions(false, false, options.encoding(), 0, maxRecordBytes);
        InputReader reader = InputReader.forSampling(resources, strict);
        onReader.accept(reader);
        try {
            reader.read(
                    window,
                    reading,
                    record -> {
                        out.emit(record);
                        if (keysWanted <= 0 || --recordsWanted == 0) {
                            throw new Enough();
                        }
                    },
                    bytes -> {});
        } catch (Exception | StackOverflowError | AssertionError windowEnded) {
            resources.pulse();
        }
    }

    @Override
    public TaskResources resources() {
        return resources;
    }

    @Override
    public Run readShuffle(int side) {
        Exchange<?, ?> upstream = ((Origin.FromShuffles) origin).shuffles().get(side);
        KeySampler earlier = new KeySampler(resources, options, onReader, inputs, upstream.origin(), reducers);
        try {
            return upstream.sampleAll(earlier, resources.memory().budgetBytes() / SHARE_OF_BUDGET);
        } catch (Exception e) {
            throw Failures.<RuntimeException>unchecked(e);
        }
    }

    @Override
    public Run readShuffles() {
        List<Exchange<?, ?>> shuffles = ((Origin.FromShuffles) origin).shuffles();
        List<Supplier<Run>> runs = new ArrayList<>();
        for (int i = 0; i < shuffles.size(); i++) {
            int side = i;
            runs.add(() -> readShuffle(side));
        }
        return Merger.merge(resources, runs, Function.identity());
    }

    @Override
    public Run readSide(int stage, Exchange<?, ?> exchange, boolean shared) {
        throw new IllegalStateException("No stage has run while the job is planned.");
    }

    @Override
    public Hooks.WholeInput whole(String input) {
        SliceCodec codec = new SliceCodec();
        return new ListedInput(
                InputReader.forSampling(resources, options),
                slices -> inputs.listing(input).replay((key, value) -> slices.accept(codec.read(key, value))));
    }

    @Override
    public boolean isSampling() {
        return true;
    }

    @Override
    public boolean needsStaging() {
        return false;
    }

    @Override
    public PairSink stage(PairSink out) {
        return out;
    }
}
