package dev.fanfold.jobs.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveTest {
    @TempDir
    Path directory;

    private Path root;
    private Path outside;

    @BeforeEach
    void layOut() throws IOException {
        root = directory.resolve("root");
        outside = Files.createDirectory(directory.resolve("outside"));
    }

    @Test
    void unpacksFilesAndLinks() throws IOException {
        unpack(tar(
                link("bin/sh", "/bin/sh", TarConstants.LF_SYMLINK),
                file("./lib/a"),
                link("bin/a", "../lib/a", TarConstants.LF_SYMLINK),
                link("b", "lib/a", TarConstants.LF_LINK)));

        assertThat(root.resolve("bin/a")).isExecutable().hasContent("x");
        assertThat(root.resolve("b")).hasContent("x");
        assertThat(Files.readSymbolicLink(root.resolve("bin/sh"))).hasToString("/bin/sh");
    }

    @Test
    void unpacksAZip() throws IOException {
        unpack(zip("a/b.txt"));

        assertThat(root.resolve("a/b.txt")).hasContent("x");
    }

    @Test
    void noEntryLeavesTheDirectory() throws IOException {
        TarArchiveEntry escape = link("door", outside.toString(), TarConstants.LF_SYMLINK);
        List<Path> archives = List.of(
                zip("../outside/a"),
                zip(outside + "/a"),
                tar(file("a/../../outside/a")),
                tar(file(outside + "/a")),
                tar(escape, file("door/a")),
                tar(escape, link("door/a", "b", TarConstants.LF_SYMLINK)),
                tar(link("door", outside + "/a", TarConstants.LF_SYMLINK), file("door")),
                tar(link("a", "../outside/a", TarConstants.LF_LINK)));

        for (Path archive : archives) {
            root = directory.resolve("root" + archives.indexOf(archive));
            assertThatThrownBy(() -> unpack(archive)).hasMessageStartingWith("The archive env has an entry");
            assertThat(outside).isEmptyDirectory();
        }
    }

    @Test
    void namesAFileThatIsNoArchive() throws IOException {
        Path text = Files.writeString(directory.resolve("text"), "just words\n");

        assertThatThrownBy(() -> unpack(text)).hasMessageContainingAll("archive env", "zip, tar or tar.gz");
    }

    private void unpack(Path archive) throws IOException {
        new Archive("env", root).unpack(archive);
    }

    private Path zip(String entry) throws IOException {
        Path archive = Files.createTempFile(directory, "archive", "");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            zip.putNextEntry(new ZipEntry(entry));
            zip.write('x');
        }
        return archive;
    }

    private Path tar(TarArchiveEntry... entries) throws IOException {
        Path archive = Files.createTempFile(directory, "archive", "");
        try (var tar = new TarArchiveOutputStream(new GZIPOutputStream(Files.newOutputStream(archive)))) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
            for (TarArchiveEntry entry : entries) {
                tar.putArchiveEntry(entry);
                tar.write("x".getBytes(UTF_8), 0, (int) entry.getSize());
                tar.closeArchiveEntry();
            }
        }
        return archive;
    }

    private static TarArchiveEntry file(String name) {
        TarArchiveEntry entry = new TarArchiveEntry(name, true);
        entry.setSize(1);
        return entry;
    }

    private static TarArchiveEntry link(String name, String target, byte kind) {
        TarArchiveEntry entry = new TarArchiveEntry(name, kind);
        entry.setLinkName(target);
        return entry;
    }
}
