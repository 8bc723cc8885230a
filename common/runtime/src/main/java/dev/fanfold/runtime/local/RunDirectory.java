package dev.fanfold.runtime.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Locations;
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
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The private directory of a local run or a worker. The run holds a lock on a note in it, which the system releases
 * however the process ends, so a later run can tell what a killed one has left and clear it away.
 *
 * <p>The note's lines are its format and, if the job has an output, the run's key, that output's URI and its
 * {@linkplain Storage#storeOf store}, which release 0.1.0 left out.
 */
public final class RunDirectory {
    private static final String PREFIX = "fanfold-run-";
    private static final String NOTE = "lock";
    private static final String FORMAT = "fanfold-run 1";

    /** A run that is younger may not have locked its note yet. */
    private static final long SETTLED_MILLIS = 60_000;

    /** After this long, nobody tries any more to clear what a run left at its output. */
    private static final Duration GIVE_UP_AFTER = Duration.ofDays(7);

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
        directory.clearKilledRuns(null);
        return directory;
    }

    public Path path() {
        return path;
    }

    /** Must come before anything is staged. Also clears what killed runs left in the output's bucket, if it has one. */
    public synchronized void willWrite(OutputSpec output, String runKey) throws IOException {
        append(List.of(runKey, output.directory().toASCIIString(), storage.storeOf(output.directory())));
        if (!Locations.isFile(output.directory())) {
            clearKilledRuns(output.directory());
        }
    }

    private void append(List<String> more) throws IOException {
        note.write(ByteBuffer.wrap((String.join("\n", more) + "\n").getBytes(UTF_8)));
        lines.addAll(more);
    }

    /** Deletes all that the run has left. What cannot go now stays for a later run. */
    public synchronized void delete() {
        if (note.isOpen()) {
            try (note) {
                if (lines.size() < 3 || abortOwnOutput()) {
                    LocalFiles.deleteTree(path);
                } else {
                    deleteData(path);
                }
            } catch (IOException | DirectoryIteratorException leftForLater) {
                // The job's outcome stands, and the note is still there.
            }
            IN_THIS_PROCESS.remove(path.getFileName().toString());
        }
    }

    private boolean abortOwnOutput() {
        try {
            return outputOf(lines).abort();
        } catch (IOException leftForLater) {
            return false;
        }
    }

    private OutputDirectory outputOf(List<String> noted) {
        OutputSpec output = new OutputSpec(URI.create(noted.get(2)), false, false, OutputSpec.Compression.NONE);
        return OutputDirectory.of(storage, output, noted.get(1));
    }

    /** Leaves the note, which must stay until the output is in order. */
    private static void deleteData(Path run) throws IOException {
        try (DirectoryStream<Path> data = Files.newDirectoryStream(run, child -> !child.endsWith(NOTE))) {
            for (Path child : data) {
                LocalFiles.deleteTree(child);
            }
        }
    }

    private void clear(Path run, List<String> noted, @Nullable URI ownOutput) throws IOException {
        deleteData(run);
        Instant notedAt = Files.getLastModifiedTime(run.resolve(NOTE)).toInstant();
        if (noted.size() < 3
                || clearOutput(noted, ownOutput)
                || notedAt.isBefore(Instant.now().minus(GIVE_UP_AFTER))) {
            LocalFiles.deleteTree(run);
        }
    }

    private boolean clearOutput(List<String> noted, @Nullable URI ownOutput) {
        try {
            if (!reaches(noted, ownOutput)) {
                return false;
            }
            OutputDirectory output = outputOf(noted);
            output.finishAbandoned();
            return output.abort();
        } catch (IOException leftForLater) {
            return false;
        }
    }

    /** Only a job that writes to the same bucket is known to have the endpoint and the keys for it. */
    private boolean reaches(List<String> noted, @Nullable URI ownOutput) throws IOException {
        URI output = URI.create(noted.get(2));
        if (ownOutput == null || Locations.isFile(output)) {
            return Locations.isFile(output);
        }
        String store = noted.size() > 3 ? noted.get(3) : storage.storeOf(output);
        return store.equals(storage.storeOf(ownOutput));
    }

    private void clearKilledRuns(@Nullable URI ownOutput) {
        try (DirectoryStream<Path> neighbours = Files.newDirectoryStream(LocalFiles.parent(path))) {
            for (Path neighbour : neighbours) {
                String name = neighbour.getFileName().toString();
                if (name.startsWith(PREFIX) && !IN_THIS_PROCESS.contains(name)) {
                    clearIfKilled(neighbour, ownOutput);
                }
            }
        } catch (IOException | DirectoryIteratorException unlistable) {
            // A scratch directory may let its users write but not list.
        }
    }

    /** Others can write to a temporary directory too, so only this user's own notes are believed. */
    private void clearIfKilled(Path run, @Nullable URI ownOutput) {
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
                        clear(run, noted, ownOutput);
                    }
                }
            }
        } catch (IOException | RuntimeException notOurs) {
            // Another run is clearing it, or it cannot be cleared; neither is this job's concern.
        }
    }
}
