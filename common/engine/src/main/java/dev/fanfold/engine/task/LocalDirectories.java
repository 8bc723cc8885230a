package dev.fanfold.engine.task;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.ThreadLocalRandom;

/** Makes scratch directories. */
public final class LocalDirectories {
    private LocalDirectories() {}

    /** As {@link Files#createTempDirectory}, without its slow start of a secure random generator. */
    public static Path createPrivate(Path parent, String prefix) throws IOException {
        String name = prefix + Long.toHexString(ThreadLocalRandom.current().nextLong());
        return Files.createDirectory(
                Files.createDirectories(parent).resolve(name),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
}
