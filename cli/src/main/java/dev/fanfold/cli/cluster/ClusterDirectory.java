package dev.fanfold.cli.cluster;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.fanfold.cli.command.CommandException;
import dev.fanfold.storage.Privacy;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** The files of a one-machine cluster, which only one cluster may use at a time. */
final class ClusterDirectory implements AutoCloseable {
    private final Path root;
    private final FileChannel lock;

    private ClusterDirectory(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    /** Takes a directory. A new one is closed to other users, since it will hold jobs' data. */
    static ClusterDirectory claim(Path root) throws IOException {
        Files.createDirectories(
                root, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        FileChannel lock = FileChannel.open(root.resolve("cluster.lock"), CREATE, WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw CommandException.usage(
                    "Another cluster is running in " + root + ". Stop it, or give this one its own --dir and --port.");
        }
        ClusterDirectory directory = new ClusterDirectory(root, lock);
        // The directory itself may be older than the cluster, and open.
        Privacy.OWNER.close(root.resolve("logs"));
        Privacy.OWNER.close(root.resolve("run"));
        directory.forgetLastRun();
        return directory;
    }

    Path root() {
        return root;
    }

    /** Returns the file in which the coordinator writes its address once it serves. */
    Path urlFile() {
        return root.resolve("url");
    }

    Path brokerPortFile() {
        return root.resolve("run/broker.port");
    }

    /** Returns where the package for other hosts is put together. */
    Path packageFile() {
        return root.resolve("run/package.tar");
    }

    Path log(String member) {
        return root.resolve("logs/" + member + ".log");
    }

    Path pidFile(String member) {
        return root.resolve("run/" + member + ".pid");
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            forgetLastRun();
        }
    }

    private void forgetLastRun() throws IOException {
        Files.deleteIfExists(urlFile());
        Files.deleteIfExists(brokerPortFile());
        Files.deleteIfExists(packageFile());
    }
}
