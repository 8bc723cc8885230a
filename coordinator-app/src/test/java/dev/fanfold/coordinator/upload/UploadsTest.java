package dev.fanfold.coordinator.upload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.coordinator.CoordinatorProperties;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.Storages;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.unit.DataSize;

class UploadsTest {
    private static final String ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    @TempDir
    Path directory;

    private final Storage storage = Storages.standard();
    private Uploads uploads;

    @BeforeEach
    void create() {
        CoordinatorProperties.Limits limits =
                new CoordinatorProperties.Limits(1, DataSize.ofBytes(5), DataSize.ofBytes(5));
        uploads = new Uploads(
                storage,
                new CoordinatorProperties(
                        directory, directory + "/storage", null, null, null, null, null, limits, null));
    }

    @Test
    void theSameContentIsStoredOnceAndNeverReplaced() throws IOException {
        Upload first = uploads.put(content("abc"));
        String identity = storage.stat(first.location()).orElseThrow().identity();

        assertThat(uploads.put(ABC.toUpperCase(Locale.ROOT), content("abc"))).isEqualTo(first);
        assertThat(storage.stat(first.location()).orElseThrow().identity()).isEqualTo(identity);
        assertThat(files()).containsExactly(directory.resolve("storage/uploads/" + ABC));
        assertThat(storage.readAll(first.location())).asString(UTF_8).isEqualTo("abc");
    }

    @Test
    void whatIsRefusedLeavesNothing() throws IOException {
        assertThatThrownBy(() -> uploads.put(ABC, content("abd"))).hasMessageContaining("not " + ABC);
        assertThatThrownBy(() -> uploads.put(ABC, content("abcdef"))).isInstanceOf(TooLargeException.class);
        assertThatThrownBy(() -> uploads.put(content("abcdef"))).hasMessageContaining("limit of 5 bytes");
        assertThatThrownBy(() -> uploads.put("../" + ABC.substring(3), content("abc")))
                .isInstanceOf(RefusedException.class);

        assertThat(files()).isEmpty();
    }

    @Test
    void anUploadGoesOnlyAfterAWholePeriodInWhichNobodyWantedIt() throws IOException {
        Upload ofAJob = uploads.put(content("job"));
        Upload askedFor = uploads.put(content("ask"));
        uploads.put(content("idle"));

        uploads.sweep(Set.of(ofAJob.sha256()));
        assertThat(files()).hasSize(3);
        uploads.find(askedFor.sha256());
        uploads.sweep(Set.of(ofAJob.sha256()));

        assertThat(files())
                .containsExactlyInAnyOrder(Locations.toPath(ofAJob.location()), Locations.toPath(askedFor.location()));
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> tree = Files.walk(directory)) {
            return tree.filter(Files::isRegularFile).toList();
        }
    }

    private static InputStream content(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }
}
