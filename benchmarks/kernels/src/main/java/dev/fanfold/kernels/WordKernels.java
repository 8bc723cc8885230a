package dev.fanfold.kernels;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Utf8;
import dev.fanfold.engine.shuffle.Memory;
import dev.fanfold.engine.shuffle.Merger;
import dev.fanfold.engine.shuffle.Partitioning;
import dev.fanfold.engine.shuffle.Run;
import dev.fanfold.engine.shuffle.Sorter;
import dev.fanfold.engine.shuffle.TallyFolding;
import dev.fanfold.engine.shuffle.TallyTable;
import dev.fanfold.engine.shuffle.Workspace;
import dev.fanfold.engine.task.TaskControl;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.storage.Storages;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Nanoseconds for each word of a text, in each of the loops that a word count passes it through. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(WordKernels.WORDS)
@Fork(value = 1, jvmArgsAppend = "-XX:+UseSerialGC")
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class WordKernels {
    static final int WORDS = 2_000_000;

    private static final long BUDGET_BYTES = 512 << 20;
    private static final int VOCABULARY = 500_000;
    private static final int MERGED_RUNS = 16;

    /** The first letter of the alphabet that the words are made of. */
    @Param({"a", "\u0430"})
    public char alphabet;

    private final Workspace workspace = new TaskResources(
            Storages.standard(),
            new Memory(BUDGET_BYTES),
            new TaskControl(),
            Path.of(System.getProperty("java.io.tmpdir")));
    private final Text nothing = new Text();
    private final List<Supplier<Run>> runs = new ArrayList<>();
    private Text text = new Text();
    private Text[] words = {};

    @Setup
    public void makeText() {
        SplittableRandom random = new SplittableRandom(1);
        TextBuilder builder = new TextBuilder();
        for (int i = 0; i < WORDS; i++) {
            // Ranks are Zipf-distributed, and each rank always spells the same word.
            SplittableRandom speller = new SplittableRandom((long) Math.pow(VOCABULARY, random.nextDouble()));
            for (int letters = speller.nextInt(2, 11); letters > 0; letters--) {
                builder.append((char) (alphabet + speller.nextInt(26)));
            }
            builder.append(' ');
        }
        text = builder.text();
        List<Text> views = new ArrayList<>();
        text.words().forEach(word -> views.add(new Text().set(word, 0, word.length())));
        words = views.toArray(new Text[0]);
        for (int run = 0; run < MERGED_RUNS; run++) {
            Sorter sorter = sorterOf(run * (WORDS / MERGED_RUNS), (run + 1) * (WORDS / MERGED_RUNS));
            runs.add(() -> sorter.open(0));
        }
    }

    @Benchmark
    public int validate() {
        return Utf8.firstInvalid(text.array(), 0, text.length());
    }

    @Benchmark
    public int findWords() {
        int bytes = 0;
        for (Text word : text.words()) {
            bytes += word.length();
        }
        return bytes;
    }

    @Benchmark
    public void tally(Blackhole out) {
        try (TallyTable table = new TallyTable(
                workspace, BUDGET_BYTES, TallyFolding.ofLongs(Long::sum), (key, value) -> out.consume(value))) {
            for (Text word : words) {
                table.add(word, 1);
            }
            table.drain();
        }
    }

    @Benchmark
    public int sort() {
        try (Sorter sorter = sorterOf(0, WORDS)) {
            return keyBytes(sorter.open(0));
        }
    }

    @Benchmark
    public int merge() {
        return keyBytes(Merger.merge(workspace, runs, Function.identity()));
    }

    private Sorter sorterOf(int from, int to) {
        Sorter sorter = new Sorter(workspace, BUDGET_BYTES, Partitioning.single(), Function.identity());
        for (int i = from; i < to; i++) {
            sorter.put(words[i], nothing);
        }
        return sorter;
    }

    private static int keyBytes(Run run) {
        try (run) {
            int bytes = 0;
            while (run.next()) {
                bytes += run.key().length();
            }
            return bytes;
        }
    }
}
