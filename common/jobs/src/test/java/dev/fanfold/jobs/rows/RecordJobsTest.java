package dev.fanfold.jobs.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Emitter;
import dev.fanfold.api.Flow;
import dev.fanfold.api.Job;
import dev.fanfold.api.Output;
import dev.fanfold.api.Table;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.runtime.local.LocalJob;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Java jobs with records at both ends: their outputs, and what is refused. */
class RecordJobsTest {
    private static final String PACKAGES = "name,section,size\nvim,editors,30\nx y,libs,2\ned,editors,1\n";

    record Pkg(String name, String section, long size) {}

    record Total(String section, long size) {}

    @TempDir
    Path directory;

    @Test
    void pairsBecomeRowsUnderOneHeader() {
        Job job = plan -> plan.csv(Pkg.class)
                .mapToLong(Codec.STRING, (pkg, out) -> out.emit(pkg.section(), pkg.size()))
                .combine(Long::sum)
                .sorted()
                .entries()
                .map(pair -> new Total(pair.key(), pair.value()))
                .write(Output.csv(Total.class));

        assertThat(LocalJob.of(job).text(PACKAGES).reducers(3).run().lines())
                .containsExactly("section,size", "editors,31", "libs,2");
    }

    @Test
    void aSkippedRecordLeavesNothingInAnyOutput() throws IOException {
        Job job = plan -> {
            Emitter<Pkg> all = plan.output("all", Output.csv(Pkg.class).partitionedBy("section"));
            Emitter<Total> sizes = plan.output("sizes", Output.jsonLines(Total.class));
            plan.output("unused", Output.tsv(Total.class));
            plan.csv(Pkg.class)
                    .map(Codec.STRING, (pkg, out) -> {
                        all.emit(pkg);
                        sizes.emit(new Total(pkg.section(), pkg.size()));
                        out.emit(pkg.name());
                        if (pkg.name().equals("vim")) {
                            throw new IllegalStateException("late");
                        }
                    })
                    .write();
        };

        assertThat(LocalJob.of(job)
                        .text(PACKAGES)
                        .maxBadRecords(1)
                        .output(out())
                        .run()
                        .lines())
                .isEmpty();

        assertThat(parts())
                .isEqualTo(Map.of(
                        "mr-out-0", "x y\ned\n",
                        "all/section=editors/mr-out-0.csv", "name,size\ned,1\n",
                        "all/section=libs/mr-out-0.csv", "name,size\nx y,2\n",
                        "sizes/mr-out-0.jsonl",
                                "{\"section\":\"libs\",\"size\":2}\n{\"section\":\"editors\",\"size\":1}\n",
                        "unused/mr-out-0.tsv", "section\tsize\n"));
    }

    @Test
    void manyOutputsShareLittleMemoryAndAreCutAndCompressed() throws IOException {
        Job job = plan -> {
            List<Emitter<Total>> outputs = new ArrayList<>();
            while (outputs.size() < 40) {
                outputs.add(plan.output("o" + outputs.size(), Output.csv(Total.class)));
            }
            plan.lines().forEach(line -> {
                for (int i = 0; i < 40_000; i++) {
                    outputs.get(i % 40).emit(new Total(line, i));
                }
            });
        };
        OutputSpec spec =
                new OutputSpec(URI.create(out().toUri() + "/"), false, false, OutputSpec.Compression.GZIP, 2000L);

        assertThat(LocalJob.of(job)
                        .text("x".repeat(300))
                        .threads(1)
                        .memory(16 << 20)
                        .output(spec)
                        .run()
                        .lines())
                .isEmpty();

        Job sizes = plan -> plan.csv(Total.class).map(Total::size).write();
        assertThat(out().resolve("o7/mr-out-0-0001.csv.gz")).exists();
        assertThat(LocalJob.of(sizes).input(out().resolve("o7")).run().lines())
                .isEqualTo(Stream.iterate(7, i -> i < 40_000, i -> i + 40)
                        .map(String::valueOf)
                        .toList());
    }

    @Test
    void anEarlierStageCannotEmitToAnOutput() {
        Job job = plan -> {
            Emitter<Pkg> all = plan.output("all", Output.csv(Pkg.class));
            plan.csv(Pkg.class)
                    .map(Codec.STRING, Codec.LONG, (pkg, out) -> all.emit(pkg))
                    .sorted()
                    .entries()
                    .write();
        };

        assertThat(failure(LocalJob.of(job)
                        .text(PACKAGES)
                        .reducers(2)
                        .maxBadRecords(9)
                        .output(out())))
                .contains("last stage");
        assertThat(out().resolve("all")).doesNotExist();
    }

    record Tagged(String name, List<String> tags) {}

    record Loose(List<Object> things) {}

    record Tree(List<Tree> children) {}

    record Alike(String userId, String user_id) {}

    @Test
    void whatAnOutputCannotHoldIsRefusedByName() {
        assertThat(refusal("o", Output.csv(Tagged.class))).contains("Tagged.tags", "CSV");
        assertThat(refusal("o", Output.jsonLines(Loose.class))).contains("Loose.things", "Object");
        assertThat(refusal("o", Output.parquet(Tree.class))).contains("Tree.children", "holds itself");
        assertThat(refusal("o", Output.parquet(Tagged.class).partitionedBy("tags")))
                .contains("cannot name a folder");
        assertThat(refusal("o", Output.csv(Pkg.class).partitionedBy("sectoin"))).contains("'sectoin'", "'section'");
        assertThat(refusal("o", Output.csv(Total.class).partitionedBy("section", "size")))
                .contains("no component");
        assertThat(refusal("o", Output.csv(Alike.class).partitionedBy("userId")))
                .contains("'user_id'");
        assertThat(refusal("../o", Output.csv(Pkg.class))).contains("An output's name");
        assertThat(failure(LocalJob.of(plan -> plan.csv(Pkg.class).write(Output.parquet(Pkg.class)))
                        .text(PACKAGES)))
                .contains("Add -o DIR");
    }

    @Test
    void jsonLinesHoldARecordInsideItself() {
        String line = "{\"children\":[{\"children\":[]},{\"children\":null}]}";
        Job job = plan -> plan.jsonLines(Tree.class).write(Output.jsonLines(Tree.class));

        assertThat(LocalJob.of(job).text(line).run().lines()).containsExactly(line);
    }

    record Sale(BigDecimal price, Instant time, String note) {}

    @Test
    void aValueIsNeverChangedToFit() {
        Output<Sale> output = Output.parquet(Sale.class).withScale(2);

        assertThat(unfit(output, new Sale(new BigDecimal("1.005"), Instant.EPOCH, "")))
                .contains("'1.005' in Sale.price");
        assertThat(unfit(output, new Sale(BigDecimal.ONE, Instant.parse("2263-01-01T00:00:00Z"), "")))
                .contains("Sale.time", "1677 to 2262");
        assertThat(unfit(output, new Sale(BigDecimal.ONE, Instant.EPOCH, "😀".substring(1))))
                .contains("Sale.note", "surrogate");
    }

    record Misspelt(String name, String sectoin) {}

    record Lenient(String name, Optional<String> sectoin) {}

    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl", "parquet"})
    void aComponentThatAFileLacksFailsTheJobUnlessItMayBeMissing(String format) {
        Job convert = plan -> plan.csv(Pkg.class).write(RecordRoundTripTest.output(format, Pkg.class));
        assertThat(LocalJob.of(convert).text(PACKAGES).output(out()).run().lines())
                .isEmpty();
        Table usual = Table.of(List.of());

        assertThat(failure(reading(format, Misspelt.class, usual)))
                .contains("'sectoin'")
                .isEqualTo(failure(LocalJob.of("groupby")
                        .param("by", "sectoin")
                        .param("count", "true")
                        .input(out())));
        assertThat(reading(format, Lenient.class, usual).run().lines())
                .startsWith("Lenient[name=vim, sectoin=Optional.empty]");
        assertThat(reading(format, Misspelt.class, usual.withSparse(true)).run().lines())
                .startsWith("Misspelt[name=vim, sectoin=null]");
    }

    @Test
    void aMisspeltComponentIsNamedBeforeTheJobCanTripOverIt() {
        Job job = plan -> plan.jsonLines(Misspelt.class)
                .filter(record -> record.sectoin().isEmpty())
                .write();

        assertThat(failure(LocalJob.of(job).text("{\"name\":\"vim\",\"section\":\"editors\"}\n".repeat(1000))))
                .contains("no row has the field 'sectoin'");
    }

    private <R extends Record> LocalJob reading(String format, Class<R> type, Table options) {
        Job job = plan -> {
            Flow<R> records = switch (format) {
                case "csv" -> plan.csv(type, options);
                case "jsonl" -> plan.jsonLines(type, options);
                default -> plan.parquet(type, options);
            };
            records.write();
        };
        return LocalJob.of(job).input(out()).splitSize(40);
    }

    private <R extends Record> String unfit(Output<R> output, R record) {
        Job job = plan -> plan.lines().map(line -> record).write(output);
        return failure(LocalJob.of(job).text("go").attempts(1).output(out()));
    }

    private String refusal(String name, Output<?> output) {
        Job job = plan -> {
            plan.output(name, output);
            plan.lines().write();
        };
        return failure(LocalJob.of(job).text("").output(out()));
    }

    private static String failure(LocalJob job) {
        return Objects.requireNonNull(job.run().failure()).message();
    }

    private Path out() {
        return directory.resolve("out");
    }

    private Map<String, String> parts() throws IOException {
        Map<String, String> parts = new TreeMap<>();
        try (Stream<Path> files = Files.walk(out())) {
            for (Path file :
                    files.filter(path -> path.toString().contains("mr-out-")).toList()) {
                parts.put(out().relativize(file).toString(), Files.readString(file));
            }
        }
        return parts;
    }
}
