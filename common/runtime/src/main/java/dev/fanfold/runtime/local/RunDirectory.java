package dev.fanfold.runtime.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.output.OutputDirectory;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The private directory of a local run or a worker. The run holds a lock on a note in it, which the system releases however the process
 * ends, so a later run can tell what a killed one has left and clear it away.
 *
 * <p>The note's lines are its format and, if the job has an output, the run's key and that output's URI.
 */
public final class RunDirectory {
    private static final String PREFIX = "fanfold-run-";
    private static final String NOTE = "lock";
    private static final String FORMAT = "fanfold-run 1";

    /** A run that is younger may not have locked its note yet. */
    private static final long SETTLED_MILLIS = 60_000;

    /** Closing any channel to a file drops this process's lock on it, so the notes of these are never opened again. */
    private static final Set<String> IN_THIS_PROCESS = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final Storage storage;
    private final FileChannel note;
    private final List<String> lines = new ArrayList<>();

    private RunDirectory(Path path, Storage storage, FileChannel note) {
        this.path = path;
        this.storage = storage;
        this.note = note;
    }

    /** Makes a directory in {@code scratch}, and clears away those of this user's killed processes. */
    public static RunDirectory create(Path scratch, Storage storage) throws IOException {
        String name = PREFIX + Long.toHexString(ThreadLocalRandom.current().nextLong());
        Path path = scratch.toAbsolutePath().resolve(name);
        LocalFiles.createDirectories(LocalFiles.parent(path), false);
        IN_THIS_PROCESS.add(name);
        Files.createDirectory(path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        FileChannel note =
                FileChannel.open(path.resolve(NOTE), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        note.lock();
        RunDirectory directory = new RunDirectory(path, storage, note);
        directory.append(List.of(FORMAT));
        directory.clearKilledRuns();
        return directory;
    }

    public Path path() {
        return path;
    }

    /** Must come before anything is staged beside the output. */
    synchronized void willWrite(OutputSpec output, String runKey) throws IOException {
        append(List.of(runKey, output.directory().toASCIIString()));
    }

    private void append(List<String> more) throws IOException {
        note.write(ByteBuffer.wrap((String.join("\n", more) + "\n").getBytes(UTF_8)));
        lines.addAll(more);
    }

    /** Deletes all that the run has left. What cannot go now stays for a later run. */
    public synchronized void delete() {
        if (note.isOpen()) {
            try (note) {
                clear(path, lines);
            } catch (IOException leftForLater) {
                // The job's outcome stands, and the note is still there.
            }
            IN_THIS_PROCESS.remove(path.getFileName().toString());
        }
    }

    private void clear(Path run, List<String> noted) throws IOException {
        if (noted.size() == 3) {
            OutputSpec output = new OutputSpec(URI.create(noted.get(2)), false, false, OutputSpec.Compression.NONE);
            OutputDirectory.of(storage, output, noted.get(1)).abort();
        }
        LocalFiles.deleteTree(run);
    }

    private void clearKilledRuns() {
        try (DirectoryStream<Path> neighbours = Files.newDirectoryStream(LocalFiles.parent(path))) {
            for (Path neighbour : neighbours) {
                String name = neighbour.getFileName().toString();
                if (name.startsWith(PREFIX) && !IN_THIS_PROCESS.contains(name)) {
                    clearIfKilled(neighbour);
                }
            }
        } catch (IOException | DirectoryIteratorException unlistable) {
            // A scratch directory may let its users write but not list.
        }
    }

    /** Others can write to a temporary directory too, so only this user's own notes are believed. */
    private void clearIfKilled(Path run) {
        try {
            if (!Files.isDirectory(run, LinkOption.NOFOLLOW_LINKS)
                    || !Files.getOwner(run, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(path))) {
                return;
            }
            boolean settled = Files.getLastModifiedTime(run).toMillis() < System.currentTimeMillis() - SETTLED_MILLIS;
            if (!Files.exists(run.resolve(NOTE))) {
                if (settled && run.getFileName().toString().matches(PREFIX + "[0-9a-f]{8,16}")) {
                    LocalFiles.deleteTree(run);
                }
                return;
            }
            try (FileChannel other =
                    FileChannel.open(run.resolve(NOTE), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                if (other.tryLock() != null) {
                    List<String> noted = new String(
                                    Channels.newInputStream(other).readAllBytes(), UTF_8)
                            .lines()
                            .toList();
                    if (noted.isEmpty() ? settled : noted.get(0).equals(FORMAT)) {
                        clear(run, noted);
                    }
                }
            }
        } catch (IOException | RuntimeException notOurs) {
            // Another run is clearing it, or it cannot be cleared; neither is this job's concern.
        }
    }
}
