package dev.fanfold.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;

/** File operations that hold up on a shared mount and across a power cut. */
public final class LocalFiles {
    /** The JDK copies each transfer through a native buffer of its size, which at this size stays in the CPU's cache. */
    static final int TRANSFER_BYTES = 256 << 10;

    /** Names the directories that hold unfinished output. */
    public static final String STAGING_PREFIX = ".fanfold-staging-";

    static final String PARTIAL_PREFIX = ".fanfold-partial-";

    private LocalFiles() {}

    /** Deletes a file or a directory tree without following links. What is missing already is no error. */
    public static void deleteTree(Path root) throws IOException {
        if (Files.isDirectory(root, NOFOLLOW_LINKS)) {
            try (DirectoryStream<Path> children = Files.newDirectoryStream(root)) {
                for (Path child : children) {
                    deleteTree(child);
                }
            } catch (NoSuchFileException deletedMeanwhile) {
                return;
            }
        }
        Files.deleteIfExists(root);
    }

    /** Renames atomically. NFS may report as failed a rename that happened, so the outcome decides. */
    public static void rename(Path from, Path to) throws IOException {
        try {
            Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            if (Files.exists(from, NOFOLLOW_LINKS) || !Files.exists(to, NOFOLLOW_LINKS)) {
                throw e;
            }
        }
    }

    /** Makes a hard link, and returns false if the source is a symbolic one or the file system refuses. */
    static boolean link(Path source, Path target, boolean durable) throws IOException {
        if (Files.isSymbolicLink(source)) {
            return false;
        }
        createDirectories(parent(target), false);
        try {
            Files.createLink(target, source);
        } catch (FileSystemException otherFileSystem) {
            return false;
        }
        if (durable) {
            try (FileChannel file = FileChannel.open(target)) {
                file.force(true);
            }
            syncDirectory(parent(target));
        }
        return true;
    }

    /** Makes the names in a directory survive a power cut. */
    public static void syncDirectory(Path directory) throws IOException {
        try (FileChannel channel = FileChannel.open(directory)) {
            channel.force(true);
        }
    }

    /** Makes a directory and those above it, and if {@code durable} syncs each new name. */
    public static void createDirectories(Path directory, boolean durable) throws IOException {
        if (Files.isDirectory(directory)) {
            return;
        }
        createDirectories(parent(directory), durable);
        try {
            Files.createDirectory(directory);
        } catch (FileAlreadyExistsException e) {
            if (!Files.isDirectory(directory)) {
                throw new FileSystemException(directory.toString(), null, directory + " is not a directory");
            }
        }
        // An attempt that outlives its job makes the staging place again.
        if (directory.getFileName().toString().startsWith(STAGING_PREFIX)) {
            Privacy.WRITERS.close(directory);
        }
        if (durable) {
            syncDirectory(parent(directory));
        }
    }

    /** Returns the directory above an absolute path that is not the root. */
    public static Path parent(Path path) {
        return Objects.requireNonNull(path.getParent(), "the root has no parent");
    }

    /** Returns an absolute path without links or dots, which is the same whether or not its end exists. */
    public static Path realPath(Path path) throws IOException {
        try {
            return path.toRealPath();
        } catch (NoSuchFileException missing) {
            // A loop of links fails in another way, so this ends.
            return Files.isSymbolicLink(path)
                    ? realPath(path.resolveSibling(Files.readSymbolicLink(path)))
                    : realPath(parent(path)).resolve(path.getFileName()).normalize();
        }
    }

    /** Returns why an operation failed in the system's words, which the JDK leaves out for the commonest causes. */
    public static String reason(IOException failure) {
        if (failure instanceof FileSystemException named && named.getReason() != null) {
            return named.getReason();
        }
        if (failure instanceof NoSuchFileException) {
            return "No such file or directory";
        }
        if (failure instanceof AccessDeniedException) {
            return "Permission denied";
        }
        if (failure instanceof NotDirectoryException) {
            return "Not a directory";
        }
        String message = failure.getMessage();
        return message == null || failure instanceof FileSystemException ? failure.toString() : message;
    }
}
