package dev.fanfold.storage.output;

import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/**
 * One job's output directory, from the first check to the commit. The object holds no state: what a crash leaves in
 * storage is enough for another, made from the same arguments, to go on.
 */
public abstract sealed class OutputDirectory permits RenamedOutput, CopiedOutput {
    final Storage storage;
    final OutputSpec spec;

    /** Where the output is, with no link in the way. */
    final URI directory;

    /** Holds all that the job has written for its output until the commit ends. */
    final URI stagingRoot;

    OutputDirectory(Storage storage, OutputSpec spec, URI directory, URI stagingRoot) {
        this.storage = storage;
        this.spec = spec;
        this.directory = directory;
        this.stagingRoot = stagingRoot;
    }

    /** Takes a job id that is a plain name and that no other job anywhere has, since it names the staging place. */
    public static OutputDirectory of(Storage storage, OutputSpec spec, String jobId) {
        String staging = OutputNames.STAGING_PREFIX + jobId + '/';
        URI directory = URI.create(key(spec));
        if (Locations.isFile(directory)) {
            Path parent = Locations.toPath(directory).getParent();
            URI beside = parent == null ? directory : parent.toUri();
            return new RenamedOutput(storage, spec, directory, Locations.child(beside, staging));
        }
        return new CopiedOutput(storage, spec, directory, Locations.child(directory, staging));
    }

    /** Returns the same text for every spelling of one output. If one key starts with another, the outputs overlap. */
    public static String key(OutputSpec spec) {
        URI directory = spec.directory();
        if (Locations.isFile(directory)) {
            Path path = Locations.toPath(directory);
            try {
                directory = LocalFiles.realPath(path).toUri();
            } catch (IOException unreachable) {
                // No job can hold such a path, and the check says why.
                directory = path.toUri();
            }
        }
        return Locations.encode(
                Locations.decode(Locations.asDirectory(directory).toString()));
    }

    /** Returns the directory below which attempts at the last stage must write. */
    public final URI staging() {
        return Locations.child(stagingRoot, "attempts/");
    }

    /**
     * Looks whether the job may write here, and changes nothing.
     *
     * @throws RefusedException if it may not
     */
    public abstract void check() throws IOException;

    /**
     * Makes the winners' parts and files the output, and tries to delete the staging place, which
     * {@link #abort} can still do later. After a failure or a crash at any
     * point, and after success, calling it again with the same winners gives the same output.
     *
     * @param winners of the last stage, in task order
     * @throws RefusedException if the result may not replace what is there now, which is then untouched
     * @throws MissingPartException if a winner's part is lost; earlier output is untouched
     */
    public final void commit(List<TaskOutput> winners, boolean hadoopNames) throws IOException {
        List<Part> parts = new ArrayList<>();
        for (TaskOutput winner : winners) {
            int task = parts.size();
            parts.add(new Part(task, OutputNames.part(task, winners.size(), hadoopNames, spec.compression()), winner));
        }
        Optional<Part> missing = firstMissing(parts);
        if (missing.isEmpty()) {
            publish(parts, new ExtraFiles(storage, winners));
        } else if (!isPublished(parts)) {
            throw new MissingPartException(missing.get().task(), missing.get().source());
        }
        try {
            // The parts go first, so that a later call finds either all of the staging place or a part missing.
            storage.delete(staging());
            storage.delete(stagingRoot);
        } catch (IOException leftOver) {
            // The output is whole, so the job has succeeded. A losing attempt may still be writing here.
        }
    }

    /** Deletes the staging place, after undoing as much of an unfinished commit as the storage allows. */
    public void abort() throws IOException {
        storage.delete(stagingRoot);
    }

    /** Returns whether a part still waits to be published. */
    abstract boolean isStaged(Part part) throws IOException;

    abstract void publish(List<Part> parts, ExtraFiles extras) throws IOException;

    private Optional<Part> firstMissing(List<Part> parts) throws IOException {
        for (Part part : parts) {
            if (!isStaged(part)) {
                return Optional.of(part);
            }
        }
        return Optional.empty();
    }

    /** Returns whether the output is this very result. Nothing in it names its job, so only its bytes can tell. */
    boolean isPublished(List<Part> parts) throws IOException {
        if (storage.stat(Locations.child(directory, OutputNames.SUCCESS)).isEmpty()) {
            return false;
        }
        for (Part part : parts) {
            URI published = Locations.child(directory, part.name());
            if (!hasSizeOf(part, published)
                    || crc32c(published) != part.winner().checksum()) {
                return false;
            }
        }
        return contents().stream()
                        .filter(entry -> OutputNames.isPart(entry.name()))
                        .count()
                == parts.size();
    }

    final boolean hasSizeOf(Part part, URI object) throws IOException {
        Optional<Entry> found = storage.stat(object);
        return found.isPresent() && found.get().size() == part.winner().bytes();
    }

    private long crc32c(URI object) throws IOException {
        try (ObjectReader reader = storage.open(object);
                InputStream in = reader.read(0, reader.size())) {
            CRC32C crc = new CRC32C();
            new CheckedInputStream(in, crc).transferTo(OutputStream.nullOutputStream());
            return crc.getValue();
        }
    }

    /** Returns what lies directly in the directory. */
    List<Entry> contents() throws IOException {
        return storage.list(directory);
    }

    /** Refuses to replace the contents unless the user asked for it and a job wrote all of them. */
    final void checkReplaceable(List<Entry> contents) throws IOException {
        if (contents.isEmpty()) {
            return;
        }
        if (!spec.overwrite()) {
            throw refusal("exists and is not empty. Choose another directory, or add --overwrite to replace an earlier"
                    + " job's output.");
        }
        Set<String> listed = ExtraFiles.readList(storage, directory);
        for (Entry entry : contents) {
            if (entry.isDirectory()) {
                checkListed(entry, listed);
            } else if (!OutputNames.isReserved(entry.name()) && !listed.contains(entry.name())) {
                throw foreign(entry.name());
            }
        }
    }

    private void checkListed(Entry subdirectory, Set<String> listed) throws IOException {
        List<Entry> files =
                listed.isEmpty() ? List.of() : storage.listTree(Locations.child(directory, subdirectory.segment()));
        if (files.isEmpty()) {
            throw foreign(subdirectory.name());
        }
        for (Entry file : files) {
            if (!listed.contains(subdirectory.segment() + file.name())) {
                throw foreign(subdirectory.segment() + file.name());
            }
        }
    }

    /** An empty result is more often a mistake in the input or a pattern than what should replace earlier output. */
    final void checkNotEmptied(List<Entry> contents, List<Part> parts, ExtraFiles extras) {
        if (contents.isEmpty() || spec.allowEmpty() || !extras.sources().isEmpty()) {
            return;
        }
        for (Part part : parts) {
            if (part.winner().records() > 0) {
                return;
            }
        }
        throw refusal("was kept, because the new result is empty. Add --allow-empty to replace it anyway.");
    }

    /** A coordinator that was paused in a commit may wake after its successor has done the same one. */
    static IOException overtaken() {
        return new IOException("another process has moved or deleted the staged parts");
    }

    private RefusedException foreign(String name) {
        return refusal("holds " + Locations.display(name) + ", which no job wrote, so --overwrite will not replace it."
                + " Move that away, or choose another directory.");
    }

    final RefusedException refusal(String reason) {
        return new RefusedException("The output " + Locations.display(spec.directory()) + " " + reason);
    }

    /** A winner, and the name that its part gets. */
    record Part(int task, String name, TaskOutput winner) {
        URI source() {
            return winner.location();
        }
    }
}
