package dev.fanfold.engine.kept;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.fanfold.api.Text;
import dev.fanfold.storage.Storages;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnitPagesTest {
    @TempDir
    Path directory;

    @Test
    void entriesShareFilesAndEachIsFoundUnderItsOwnName() throws IOException {
        UnitPages pages = filled(100);

        for (int unit = 0; unit < 100; unit++) {
            assertThat(pages.get(name(unit), key(unit)).inline()).isEqualTo(Text.of("result " + unit));
        }
        assertThat(Files.isSameFile(Path.of(name(0)), Path.of(name(1)))).isTrue();
        assertThat(Files.size(Path.of(name(0)))).isLessThanOrEqualTo(4096);
        assertThatIOException().isThrownBy(() -> pages.get(name(0), key(99)));
    }

    @Test
    void aPageThatIsCutAnywhereLosesOnlyTheEntriesAfterTheCut() throws IOException {
        UnitPages pages = filled(2);
        byte[] whole = Files.readAllBytes(Path.of(name(0)));

        for (int length = whole.length / 2; length < whole.length; length++) {
            Files.write(Path.of(name(0)), Arrays.copyOf(whole, length));
            assertThat(pages.get(name(0), key(0)).inline()).isEqualTo(Text.of("result 0"));
            assertThatIOException().isThrownBy(() -> pages.get(name(1), key(1)));
        }
    }

    private UnitPages filled(int units) throws IOException {
        UnitPages pages = new UnitPages(Storages.standard());
        for (int unit = 0; unit < units; unit++) {
            pages.put(
                    name(unit),
                    new KeptEntry(0, Map.of(), key(unit), Text.of("result " + unit), Map.of(), List.of(), List.of()));
        }
        return pages;
    }

    private URI name(int unit) {
        return directory.resolve("unit" + unit).toUri();
    }

    private static Text key(int unit) {
        return Text.of("key " + unit);
    }
}
