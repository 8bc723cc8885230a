package dev.fanfold.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassArchiveTest {
    @TempDir
    Path directory;

    private ClassArchive archive;

    @BeforeEach
    void claimArchive() throws IOException {
        archive = new ClassArchive(directory.resolve("server"), "2");
        assertThat(archive.claim()).isTrue();
    }

    @Test
    void aChangedLibraryOrOptionNamesAnotherArchive() throws IOException {
        Path library = Files.createFile(directory.resolve("library.jar"));
        Path jar = directory.resolve("server.jar");
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, "library.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        ClassArchive first = ClassArchive.of(directory, jar, List.of());

        assertThat(ClassArchive.of(directory, jar, List.of())).isEqualTo(first);
        assertThat(ClassArchive.of(directory, jar, List.of("-Xmn1m"))).isNotEqualTo(first);
        Files.setLastModifiedTime(library, FileTime.fromMillis(0));
        assertThat(ClassArchive.of(directory, jar, List.of())).isNotEqualTo(first);
    }

    @Test
    void aClaimKeepsOthersOutUntilItLapses() throws IOException {
        archive.renewClaim(Duration.ofHours(1));
        assertThat(archive.claim()).isFalse();

        archive.renewClaim(Duration.ofMinutes(-1));
        assertThat(archive.claim()).isTrue();
    }

    @Test
    void theListHasNeitherUsersClassesNorTheLineThatAKillCutShort() throws IOException {
        Files.writeString(
                archive.recording(),
                "a/Main id: 1\n@lambda-proxy a/Main run\nJob id: 2 super: 0 source: job.jar\na/Cu");

        assertThat(new Archiver(archive).keepRecording("a/Main")).isTrue();
        assertThat(archive.classList()).hasContent("a/Main\n@lambda-proxy a/Main run");
    }

    @Test
    void aStartThatNeverGotToWorkIsNotArchived() throws IOException {
        Files.writeString(archive.recording(), "a/Main\n");

        assertThat(new Archiver(archive).keepRecording("a/Work")).isFalse();
        assertThat(archive.directory().toFile().list()).containsExactly("2.claim");
    }

    @Test
    void aNewArchiveReplacesAllElse() throws Exception {
        Files.createFile(archive.directory().resolve("1.jsa"));

        new Archiver(archive).dump(List.of("sh", "-c", "echo classes >\"${3#*=}\"", "java"));

        assertThat(archive.directory().toFile().list()).containsExactly("2.jsa");
        assertThat(archive.file()).hasContent("classes");
    }

    @Test
    void aFailedDumpLeavesItsLogAndNoArchive() throws Exception {
        new Archiver(archive).dump(List.of("sh", "-c", "echo half >\"${3#*=}\"; echo full; exit 1", "java"));

        assertThat(archive.directory().toFile().list()).containsExactlyInAnyOrder("2.claim", "2.log");
        assertThat(archive.named("log")).hasContent("full");
        assertThat(archive.claim()).isFalse();
    }
}
