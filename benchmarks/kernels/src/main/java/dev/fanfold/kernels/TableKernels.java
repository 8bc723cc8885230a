package dev.fanfold.kernels;

import dev.fanfold.api.Row;
import dev.fanfold.api.Table;
import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.engine.input.OpenSource;
import dev.fanfold.engine.input.StoredFile;
import dev.fanfold.engine.shuffle.Memory;
import dev.fanfold.engine.task.TaskControl;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.storage.Storages;
import dev.fanfold.storage.listing.ListedFile;
import dev.fanfold.table.TableFormats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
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
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Nanoseconds for each row of a cached file, of whose four columns a text and a number are read. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(TableKernels.ROWS)
@Fork(value = 1, jvmArgsAppend = "-XX:+UseSerialGC")
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class TableKernels {
    static final int ROWS = 500_000;

    /** A way to write a table. */
    public enum Style {
        CSV("time,user,url,bytes\n", "%d,u%d,/item/%d,%d\n"),
        QUOTED_CSV("time,user,url,bytes\n", "\"%d\",\"u%d\",\"/item/%d\",\"%d\"\n"),
        JSON_LINES("", "{\"time\":%d,\"user\":\"u%d\",\"url\":\"/item/%d\",\"bytes\":%d}\n");

        private final String header;
        private final String row;

        Style(String header, String row) {
            this.header = header;
            this.row = row;
        }
    }

    @Param
    public Style style = Style.CSV;

    private final Path scratch = Path.of(System.getProperty("java.io.tmpdir"));
    private final TaskResources resources =
            new TaskResources(Storages.standard(), new Memory(1 << 20), new TaskControl(), scratch);
    private final Format<Row> format =
            TableFormats.rows(Table.of(List.of("user")).withNumbers(List.of("bytes")));
    private Path file = scratch;

    @Setup
    public void writeTable() throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        StringBuilder text = new StringBuilder(style.header);
        for (int i = 0; i < ROWS; i++) {
            text.append(style.row.formatted(i, random.nextInt(1 << 20), random.nextInt(), random.nextInt(1 << 16)));
        }
        file = Files.writeString(resources.directory("tables").resolve("table"), text);
    }

    @TearDown
    public void deleteTable() {
        resources.close();
    }

    @Benchmark
    public void readRows(Blackhole out) throws Exception {
        StoredFile stored =
                StoredFile.unchecked(resources, new ListedFile(file.toUri(), "table", Files.size(file), ""), 0);
        try (OpenSource source = new OpenSource(
                resources, stored, format.content(), ReadOptions.DEFAULT, OpenSource.Purpose.READ_WHOLE)) {
            format.read(source, source.start(), source.end(), new Records<>() {
                @Override
                public void accept(Row row, long offset) {
                    out.consume(row.get(0).length() + row.digits(0));
                }

                @Override
                public void reject(long offset, String cause) {
                    throw new IllegalStateException(cause);
                }
            });
        }
    }
}
