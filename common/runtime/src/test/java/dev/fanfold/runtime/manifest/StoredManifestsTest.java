package dev.fanfold.runtime.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.Attachment;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.protocol.message.Manifest;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.Storages;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredManifestsTest {
    private final Storage storage = Storages.standard();
    private final URI place = URI.create("s3://bucket/caf%E9/");
    private final Manifest manifest = new Manifest(
            new JobSpec(
                    "sort",
                    null,
                    Map.of("key", List.of("2n", "é")),
                    place,
                    List.of(InputSpec.of("in")),
                    List.of(),
                    List.of(new Attachment("side", place, "00")),
                    ReadOptions.DEFAULT,
                    new OutputSpec(place, true, false, OutputSpec.Compression.GZIP),
                    Parallelism.DEFAULT,
                    new Policy(2, Duration.ofMillis(1500), true, 1)),
            place.resolve("plan"),
            Map.of(1, List.of(new Assignment.Winner(3, place.resolve("1-0")))),
            place,
            place,
            null);

    @TempDir
    Path directory;

    @Test
    void anotherProcessReadsWhatWasWritten() throws IOException {
        URI name = directory.resolve("manifest").toUri();

        new StoredManifests(storage).write(name, manifest);

        assertThat(new StoredManifests(storage).read(name)).isEqualTo(manifest);
    }

    @Test
    void damageNeverYieldsAnotherManifest() throws IOException {
        Path file = directory.resolve("manifest");
        StoredManifests writer = new StoredManifests(storage);
        writer.write(file.toUri(), manifest);
        byte[] whole = Files.readAllBytes(file);
        int refused = 0;

        for (int at = 0; at < whole.length; at++) {
            byte[] damaged = whole.clone();
            damaged[at] ^= 0x10;
            URI name = Files.write(directory.resolve("damaged-" + at), damaged).toUri();
            try {
                assertThat(writer.read(name)).isEqualTo(manifest);
            } catch (IOException e) {
                refused++;
            }
        }

        assertThat(refused).isGreaterThan(whole.length - 10);
    }
}
