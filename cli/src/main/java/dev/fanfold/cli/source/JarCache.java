package dev.fanfold.cli.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Sha256;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Jars by a key of what they were made from. Beside each is an index: a digest of both files, and then the jar's jobs.
 * Processes need no lock, since those with one key rename the same bytes into place.
 */
final class JarCache {
    private static final Duration LIFETIME = Duration.ofDays(30);

    private final Path directory;

    @FunctionalInterface
    interface Maker {
        JobJar writeTo(Path file) throws IOException;
    }

    JarCache(Path directory) {
        this.directory = directory;
    }

    /** Returns null if the entry is missing or damaged, or cannot be kept from expiring. */
    @Nullable
    JobJar find(String key) {
        try {
            FileTime now = FileTime.from(Instant.now());
            Path file = Files.setLastModifiedTime(jar(key), now);
            String index = Files.readString(Files.setLastModifiedTime(index(key), now));
            JobJar jar = new JobJar(
                    file, List.of(index.substring(index.indexOf('\n') + 1).split("\n", -1)));
            return index.equals(indexOf(jar)) ? jar : null;
        } catch (IOException e) {
            return null;
        }
    }

    JobJar add(String key, Maker maker) throws IOException {
        Files.createDirectories(
                directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        expire();
        Path newJar = Files.createTempFile(directory, "new", null);
        Path newIndex = Path.of(newJar + ".index");
        try {
            JobJar made = maker.writeTo(newJar);
            Files.writeString(newIndex, indexOf(made));
            LocalFiles.rename(newJar, jar(key));
            LocalFiles.rename(newIndex, index(key));
            return new JobJar(jar(key), made.jobs());
        } finally {
            Files.deleteIfExists(newJar);
            Files.deleteIfExists(newIndex);
        }
    }

    private void expire() throws IOException {
        long oldest = Instant.now().minus(LIFETIME).toEpochMilli();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
            for (Path file : files) {
                // The time is 0 if another process has just renamed or removed the file.
                long used = file.toFile().lastModified();
                if (used != 0 && used < oldest) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    private static String indexOf(JobJar jar) throws IOException {
        String jobs = String.join("\n", jar.jobs());
        MessageDigest digest = Sha256.newDigest();
        digest.update(Files.readAllBytes(jar.file()));
        return HexFormat.of().formatHex(digest.digest(jobs.getBytes(UTF_8))) + "\n" + jobs;
    }

    private Path jar(String key) {
        return directory.resolve(key + ".jar");
    }

    private Path index(String key) {
        return directory.resolve(key + ".index");
    }
}
