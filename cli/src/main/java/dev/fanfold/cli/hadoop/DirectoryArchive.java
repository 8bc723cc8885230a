package dev.fanfold.cli.hadoop;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.fanfold.api.UsageException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/**
 * A directory as a tar, in which it travels with a job. Links are followed, as Hadoop's copy follows them. The same
 * names and contents give the same bytes, so a submission can be repeated.
 */
public final class DirectoryArchive {
    private DirectoryArchive() {}

    /** Returns the tar, in a file that has no name and so goes when it is closed. */
    public static FileChannel pack(Path directory, Path temporaryDirectory) throws IOException {
        List<Path> entries = entries(directory);
        FileChannel file = FileChannel.open(
                Files.createTempFile(temporaryDirectory, "fanfold-files", null), READ, WRITE, DELETE_ON_CLOSE);
        try {
            OutputStream out = new BufferedOutputStream(Channels.newOutputStream(file));
            TarArchiveOutputStream tar = new TarArchiveOutputStream(out, "UTF-8");
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
            for (Path entry : entries) {
                add(tar, "./" + directory.relativize(entry), entry);
            }
            tar.finish();
            out.flush();
            return file.position(0);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Returns what travels of a directory, or a file itself. Python's caches stay, since running a module changes them. */
    public static List<Path> entries(Path directory) throws IOException {
        try (Stream<Path> tree = Files.walk(directory, FileVisitOption.FOLLOW_LINKS)) {
            return tree.filter(entry -> !isPythonCache(directory.relativize(entry)))
                    .sorted()
                    .toList();
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static boolean isPythonCache(Path relative) {
        return ("/" + relative + "/").contains("/__pycache__/");
    }

    private static void add(TarArchiveOutputStream tar, String name, Path source) throws IOException {
        boolean isFile = Files.isRegularFile(source);
        if (!isFile && !Files.isDirectory(source)) {
            throw new UsageException(source + " is neither a file nor a directory, so it cannot travel with the job.");
        }
        TarArchiveEntry entry = new TarArchiveEntry(isFile || name.endsWith("/") ? name : name + "/");
        entry.setModTime(0);
        entry.setSize(isFile ? Files.size(source) : 0);
        tar.putArchiveEntry(entry);
        if (isFile) {
            Files.copy(source, tar);
        }
        tar.closeArchiveEntry();
    }
}
