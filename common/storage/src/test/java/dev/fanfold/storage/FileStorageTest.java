package dev.fanfold.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class FileStorageTest extends StorageContract {
    private final Storage storage = Storages.standard();

    @TempDir
    Path directory;

    @Override
    protected Storage storage() {
        return storage;
    }

    @Override
    protected URI root() {
        return directory.toUri();
    }

    @Test
    @DisabledOnOs(value = OS.MAC, disabledReason = "APFS refuses such names")
    void aNameThatIsNotUtf8SurvivesEvenUriResolve() throws IOException {
        storage.writeAll(Locations.resolve(root(), "café".getBytes(ISO_8859_1)), new byte[] {7}, false);

        assertThat(storage.list(root())).extracting(Entry::name).containsExactly("caf%E9");
        assertThat(storage.readAll(root().resolve("caf%E9"))).containsExactly(7);
    }

    @Test
    void aFileThatGrowsIsReadToItsEarlierSize() throws IOException {
        put("log", "one\n");
        try (ObjectReader reader = storage.open(at("log"))) {
            Files.writeString(directory.resolve("log"), "two\n", StandardOpenOption.APPEND);

            assertThat(reader.read(0, Long.MAX_VALUE).readAllBytes()).asString().isEqualTo("one\n");
        }
    }

    @Test
    void aFileThatShrinksWhileItIsReadIsAnError() throws IOException {
        put("log", "one\ntwo\n");
        try (ObjectReader reader = storage.open(at("log"))) {
            Files.writeString(directory.resolve("log"), "1\n");

            assertThatThrownBy(() -> reader.read(0, 8).readAllBytes()).hasMessageContaining("cut short at byte 2");
        }
    }

    @Test
    void deletingADirectorySparesWhatItsLinksLeadTo() throws IOException {
        put("kept/file", "");
        Files.createSymbolicLink(
                Files.createDirectory(directory.resolve("doomed")).resolve("link"), Path.of("../kept"));

        storage.delete(at("doomed/"));

        assertThat(storage.listTree(root())).extracting(Entry::name).containsExactly("kept/file");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void onlyADeviceWithAMajorNumberIsTakenForADisk() {
        assertThat(FileObjectReader.isDisk(0x801)).as("8:1").isTrue();
        assertThat(FileObjectReader.isDisk(0x10302)).as("259:2").isTrue();
        assertThat(FileObjectReader.isDisk(0x35)).as("0:53").isFalse();
        assertThat(FileObjectReader.isDisk(0x10002C)).as("0:300").isFalse();
    }

    @Test
    void aPathThroughAFileIsMissingAndCannotBeWritten() throws IOException {
        put("file", "");

        assertThat(storage.stat(at("file/below"))).isEmpty();
        assertThatThrownBy(() -> put("file/below", "")).hasMessageContaining("file is not a directory");
    }

    @Test
    void aFullDiskIsNamed() {
        IOException failure =
                FileObjectWriter.cannotWrite(Path.of("/data/out/part"), new IOException("No space left on device"));

        assertThat(failure)
                .hasMessageStartingWith("Cannot write in /data/out: No space left on device. The disk is full");
    }
}
