package dev.fanfold.runtime.local;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.Job;
import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.storage.Locations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartSizeTest {
    @TempDir
    Path directory;

    @Test
    void thePiecesOfAllTasksGiveTheResultInNameOrderAndAreCounted() throws IOException {
        Path out = directory.resolve("out");
        String text = IntStream.range(0, 1000).mapToObj(line -> line + "\n").collect(joining());
        OutputSpec output =
                new OutputSpec(Locations.asDirectory(out.toUri()), true, false, OutputSpec.Compression.NONE, 100L);

        JobStatus status = LocalJob.of(plan -> plan.lines().write())
                .text(text)
                .splitSize(1500)
                .output(output)
                .run()
                .status();

        StringBuilder joined = new StringBuilder();
        try (Stream<Path> files = Files.list(out)) {
            List<Path> parts =
                    files.filter(file -> !file.endsWith("_SUCCESS")).sorted().toList();
            assertThat(parts).hasSizeGreaterThan(35).hasSize(status.parts()).startsWith(out.resolve("mr-out-0-0000"));
            for (Path part : parts) {
                joined.append(Files.readString(part));
            }
        }
        assertThat(joined).hasToString(text);
        assertThat(status.stages().get(1).outputRecords()).isEqualTo(1000);
        assertThat(status.stages().get(1).outputBytes()).isEqualTo(text.length());
    }

    @Test
    void addedFilesCountAmongTheBytesWritten() {
        Job adding = plan -> {
            plan.onSetUp(() -> Files.writeString(plan.task().outputDirectory().resolve("mr-out-0.csv"), "12345"));
            plan.lines().write();
        };

        LocalJob.Result result =
                LocalJob.of(adding).text("a\n").output(directory.resolve("out")).run();

        assertThat(result.status().stages().get(1).outputBytes()).isEqualTo(7);
        assertThat(result.counter(Counters.ADDED_FILES)).isEqualTo(1);
        assertThat(directory.resolve("out/mr-out-0.csv")).hasContent("12345");
    }
}
