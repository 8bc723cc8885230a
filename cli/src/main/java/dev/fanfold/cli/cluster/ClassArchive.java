package dev.fanfold.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.zip.CRC32;

/**
 * The files of one server's class-data archive. A server that starts without one lists the classes that it loads, and
 * an {@link Archiver} makes the archive of them. An archive appears whole, and the JVM runs without one that does not
 * fit, so a failure or a lost race only costs time.
 *
 * @param directory holds nothing but this server's files
 * @param version starts the name of each file, and differs once Java, a jar or a JVM option does
 */
record ClassArchive(Path directory, String version) {
    private static final Duration CLAIM_LIFE = Duration.ofSeconds(15);

    static ClassArchive of(Path directory, Path jar, List<String> jvmOptions) throws IOException {
        StringBuilder inputs = new StringBuilder(String.join(" ", jvmOptions));
        describe(Path.of(System.getProperty("java.home"), "lib", "modules"), inputs);
        describe(jar, inputs);
        for (Path library : Server.librariesOf(jar)) {
            describe(library, inputs);
        }
        CRC32 checksum = new CRC32();
        checksum.update(inputs.toString().getBytes(UTF_8));
        return new ClassArchive(directory, Long.toHexString(checksum.getValue()));
    }

    private static void describe(Path path, StringBuilder inputs) {
        File file = path.toFile();
        inputs.append(file).append(file.length()).append(' ').append(file.lastModified());
    }

    Path file() {
        return named("jsa");
    }

    /** Returns the list that a server writes as it loads classes. */
    Path recording() {
        return named("recording");
    }

    /** Returns the list of a server that got to work. It outlasts an archiver that is killed. */
    Path classList() {
        return named("list");
    }

    Path named(String suffix) {
        return directory.resolve(version + "." + suffix);
    }

    /** Returns whether the caller is the one to make the archive. A claim lapses unless it is renewed. */
    boolean claim() throws IOException {
        Files.createDirectories(
                directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Path claim = named("claim");
        try {
            Files.createFile(claim);
        } catch (FileAlreadyExistsException taken) {
            if (Files.getLastModifiedTime(claim).toInstant().plus(CLAIM_LIFE).isAfter(Instant.now())) {
                return false;
            }
            renewClaim(Duration.ZERO);
        }
        return true;
    }

    void renewClaim(Duration extra) throws IOException {
        Files.setLastModifiedTime(named("claim"), FileTime.from(Instant.now().plus(extra)));
    }

    void releaseClaim() throws IOException {
        Files.deleteIfExists(named("claim"));
    }
}
