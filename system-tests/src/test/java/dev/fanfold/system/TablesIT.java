package dev.fanfold.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.scheduler.status.JobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The table jobs on a cluster of processes, where a plan may rest on a guess about the input. */
class TablesIT extends OnSharedCluster {
    @Test
    void aClusterThatMustPlanAgainWritesTheBytesOfALocalRun() throws Exception {
        StringBuilder log = new StringBuilder();
        for (int i = 0; i < 12_000; i++) {
            log.append("{\"pkg\":\"p")
                    .append(i % 70)
                    .append("\",\"ms\":")
                    .append(i * 7 % 1000)
                    .append("}\n");
        }
        terminal.write("log.jsonl", log + "{\"pkg\":\"p1\",\"ms\":0.5,\"late\":[1]}\n");
        terminal.write("packages.csv", "Package,Section\np1,libs\np2,a/b\n");
        List<String> join = List.of(
                "run",
                "join",
                "--on",
                "pkg=Package",
                "--with",
                "packages.csv",
                "--kind",
                "left",
                "log.jsonl",
                "--output-format",
                "parquet",
                "--partition-by",
                "Section",
                "--reducers",
                "3",
                "--split-size",
                "60k");

        JobStatus job = terminal.fanfold(join, "-o", "cluster", "--json").summary();
        terminal.fanfold(join, "-o", "local", "--local").exitsWith(0);

        assertThat(job.notes().toString()).contains("'late' is not in the first rows");
        assertThat(contents("cluster")).hasSizeGreaterThan(9).isEqualTo(contents("local"));
        assertThat(terminal.fanfold("run", "groupby", "--by", "Section", "--count", "--percentile", "0:ms", "cluster")
                        .result())
                .isEqualTo("Section,count,p0_ms\n,11656,0\na/b,172,4\nlibs,173,0.5\n");
    }

    @Test
    void aRetryKeepsAPlanWhoseGuessWasRight() throws Exception {
        terminal.write("rows.csv", "a,b\n" + "1,2\n".repeat(100) + "1,2,3\n");
        String id = terminal.detach("run", "convert", "rows.csv");
        JobStatus failed = rest.awaitEnd(id);

        terminal.fanfold("retry", id).status();

        JobStatus again = rest.awaitEnd(id);
        assertThat(again.attempts().dispatched())
                .isGreaterThan(failed.attempts().dispatched());
        assertThat(again.stages()).hasSameSizeAs(failed.stages());
        assertThat(again.notes()).isEmpty();
    }

    private Map<Path, String> contents(String output) throws IOException {
        Map<Path, String> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(terminal.path(output))) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                files.put(terminal.path(output).relativize(file), HexFormat.of().formatHex(Files.readAllBytes(file)));
            }
        }
        return files;
    }
}
