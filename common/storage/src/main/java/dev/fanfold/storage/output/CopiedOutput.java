package dev.fanfold.storage.output;

import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.storage.Background;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * An output in an object store, which has no rename: it is whole exactly while {@code _SUCCESS} exists. The staging
 * place lies inside it, so that the right to write that one prefix is enough.
 */
final class CopiedOutput extends OutputDirectory {
    private static final int REQUESTS_AT_ONCE = 16;

    /** Exists from the last check on, after which what lies in the directory may be this job's own. */
    private final URI begun;

    /** Exists once the earlier output is gone, and until after the staged parts are. */
    private final URI cleared;

    CopiedOutput(Storage storage, OutputSpec spec, URI directory, URI stagingRoot) {
        super(storage, spec, directory, stagingRoot);
        this.begun = Locations.child(stagingRoot, "committing");
        this.cleared = Locations.child(stagingRoot, "cleared");
    }

    @Override
    public void check() throws IOException {
        try {
            if (storage.stat(begun).isEmpty()) {
                checkReplaceable(contents());
            }
        } catch (NoSuchFileException | AccessDeniedException e) {
            throw refusal("cannot be written: " + LocalFiles.reason(e) + ".");
        }
    }

    @Override
    List<Entry> contents() throws IOException {
        List<Entry> contents = new ArrayList<>();
        for (Entry entry : super.contents()) {
            if (!OutputNames.isStaging(entry.name()) && holdsObject(directory, entry)) {
                contents.add(entry);
            }
        }
        return contents;
    }

    /** Some stores go on listing a directory for a while after its last object was deleted. */
    private boolean holdsObject(URI parent, Entry entry) throws IOException {
        if (!entry.isDirectory()) {
            return true;
        }
        URI subdirectory = Locations.child(parent, entry.segment());
        for (Entry below : storage.list(subdirectory)) {
            if (holdsObject(subdirectory, below)) {
                return true;
            }
        }
        return false;
    }

    @Override
    boolean isStaged(Part part) throws IOException {
        return hasSizeOf(part, part.source());
    }

    @Override
    void publish(List<Part> parts, ExtraFiles extras) throws IOException {
        List<Entry> earlier = contents();
        URI success = Locations.child(directory, OutputNames.SUCCESS);
        if (storage.stat(cleared).isEmpty()) {
            if (storage.stat(begun).isEmpty()) {
                checkReplaceable(earlier);
                checkNotEmptied(earlier, parts, extras);
                storage.writeAll(begun, new byte[0], true);
            }
            clear(earlier, parts.get(0));
            storage.writeAll(cleared, new byte[0], true);
        } else if (storage.stat(success).isPresent()) {
            // All was copied, and some of the extra files' sources may be deleted already.
            return;
        }
        extras.writeList(directory);
        List<Callable<Void>> copies = new ArrayList<>();
        for (Part part : parts) {
            copies.add(copy(part.source(), part.name()));
        }
        for (Map.Entry<String, URI> extra : extras.sources().entrySet()) {
            copies.add(copy(extra.getValue(), extra.getKey()));
        }
        runAll(copies);
        storage.writeAll(success, new byte[0], true);
    }

    /**
     * {@code _SUCCESS} goes first. The list of extra files goes last, so that what a crash leaves can still be recognised
     * and replaced.
     */
    private void clear(List<Entry> earlier, Part staged) throws IOException {
        List<Callable<Void>> first = new ArrayList<>();
        List<Callable<Void>> rest = new ArrayList<>();
        List<Callable<Void>> last = new ArrayList<>();
        for (Entry entry : earlier) {
            List<Callable<Void>> turn = switch (entry.name()) {
                case OutputNames.SUCCESS -> first;
                case OutputNames.EXTRA_FILES -> last;
                default -> rest;
            };
            turn.add(deletion(entry, staged));
        }
        runAll(first);
        runAll(rest);
        runAll(last);
    }

    /** Once another process has cleared the directory for this commit, the entry's name may be the new result's. */
    private Callable<Void> deletion(Entry entry, Part staged) {
        return () -> {
            if (storage.stat(cleared).isPresent() || !isStaged(staged)) {
                throw overtaken();
            }
            storage.delete(Locations.child(directory, entry.segment()));
            return null;
        };
    }

    private Callable<Void> copy(URI source, String name) {
        return () -> {
            storage.copy(source, Locations.child(directory, name));
            return null;
        };
    }

    /** Waits for every request, even after a failure, so that none lands during the next try. */
    private static void runAll(List<Callable<Void>> requests) throws IOException {
        ExecutorService pool = Executors.newFixedThreadPool(REQUESTS_AT_ONCE);
        try {
            for (Future<Void> request : pool.invokeAll(requests)) {
                Background.await(request);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while committing the output.");
        } finally {
            pool.shutdownNow();
        }
    }
}
