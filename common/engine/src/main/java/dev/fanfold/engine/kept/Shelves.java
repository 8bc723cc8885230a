package dev.fanfold.engine.kept;

import dev.fanfold.engine.kept.KeptEntry.Item;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.Kept;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.output.StagedPart;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/** Moves the entries and objects of one task or unit to and from the directories of kept work. Its errors cost only work done again. */
final class Shelves {
    /** Copying this much for each millisecond of work adds about 3% to the work. */
    private static final long CHEAP_BYTES_PER_MILLI = 40_000;

    private static final long ALWAYS_CHEAP_BYTES = 64 << 10;

    /** The path of an object with no bytes, such as the part of a search that found nothing. It takes no file. */
    private static final String EMPTY_OBJECT = "";

    private final TaskResources resources;
    private final Storage storage;
    private final Kept kept;
    private final JobSpec spec;
    private final long startNanos = System.nanoTime();
    private long copiedBytes;

    Shelves(TaskResources resources, Kept kept, JobSpec spec) {
        this.resources = resources;
        this.storage = resources.storage();
        this.kept = kept;
        this.spec = spec;
    }

    KeptEntry entry(URI run, String name) throws IOException {
        return KeptEntry.parse(storage.readAll(Locations.child(run, name)));
    }

    void put(String name, KeptEntry entry) throws IOException {
        storage.writeAll(Locations.child(kept.own(), name), entry.toBytes(), false);
    }

    /** Keeps something, unless storage fails or it is not worth keeping. The work has succeeded either way. */
    static void ifPossible(IORunnable keeping) {
        try {
            keeping.run();
        } catch (IOException notKept) {
            // A later run does the work again.
        }
    }

    Item hold(String shelf, StagedPart object) throws IOException {
        String path = object.bytes() == 0 ? EMPTY_OBJECT : shelve(shelf, object.source(), object.bytes());
        return new Item(path, object.name(), object.bytes(), object.records(), object.checksum());
    }

    /** Keeps an object, as a link or else as a copy if the job resumes or the copy is cheap, and returns its path. */
    private String shelve(String shelf, URI source, long bytes) throws IOException {
        String path = shelf + Long.toHexString(ThreadLocalRandom.current().nextLong());
        URI target = Locations.child(kept.own(), path);
        if (!storage.link(source, target, false)) {
            copiedBytes += bytes;
            if (!isWorthCopying(copiedBytes)) {
                throw new IOException("Doing the work again costs less than keeping it.");
            }
            copy(source, target, false);
        }
        return path;
    }

    private boolean isWorthCopying(long bytes) {
        long workMillis = (System.nanoTime() - startNanos) / 1_000_000;
        return spec.policy().resume() != null || bytes <= ALWAYS_CHEAP_BYTES + workMillis * CHEAP_BYTES_PER_MILLI;
    }

    /** Keeps what a unit has emitted to a file. {@code restored} has the item that it was fetched from, if any. */
    Item holdEmitted(Path file, List<Item> restored) throws IOException {
        long bytes = Files.size(file);
        String path = shelve(Kept.UNITS, file.toUri(), bytes);
        return new Item(
                path,
                "",
                bytes,
                0,
                restored.isEmpty() ? crc32c(file.toUri()) : restored.get(0).checksum());
    }

    /**
     * Keeps all that lies below a local directory, which must be regular files. None is read for its checksum before
     * all are kept.
     *
     * @param restored the items that {@link #fetchFiles} has filled the directory with, whose checksums are known
     */
    List<Item> holdFiles(@Nullable Path directory, List<Item> restored) throws IOException {
        if (directory == null) {
            return List.of();
        }
        URI root = directory.toUri();
        Map<Entry, String> paths = new LinkedHashMap<>();
        for (Entry file : storage.listTree(root)) {
            if (file.kind() != Entry.Kind.FILE) {
                throw new IOException(file.name() + " is no regular file.");
            }
            paths.put(file, shelve(Kept.HELD, Locations.child(root, file.name()), file.size()));
        }
        Map<String, Long> known = new HashMap<>();
        restored.forEach(item -> known.put(item.name(), item.checksum()));
        List<Item> items = new ArrayList<>();
        for (Map.Entry<Entry, String> shelved : paths.entrySet()) {
            Entry file = shelved.getKey();
            Long checksum = known.get(file.name());
            items.add(new Item(
                    shelved.getValue(),
                    file.name(),
                    file.size(),
                    0,
                    checksum != null ? checksum : crc32c(Locations.child(root, file.name()))));
        }
        return items;
    }

    /** Puts a kept object in place unchecked. Once its run has succeeded, it is found in the job's output. */
    void fetch(URI run, Item item, URI target, boolean durable) throws IOException {
        if (item.path().equals(EMPTY_OBJECT)) {
            storage.writeAll(target, new byte[0], durable);
            return;
        }
        URI source = Locations.child(run, item.path());
        OutputSpec output = spec.output();
        Optional<Entry> found = storage.stat(source);
        if (output != null && !item.name().isEmpty() && found.isEmpty()) {
            source = Locations.child(output.directory(), item.name());
            found = storage.stat(source);
        }
        if (found.map(Entry::size).orElse(-1L) != item.bytes()) {
            throw new NoSuchFileException(source.toString());
        }
        if (!storage.link(source, target, durable)) {
            copy(source, target, durable);
        }
    }

    /** As {@link #fetch}, for an object whose checksum is its CRC32C. */
    void fetchChecked(URI run, Item item, URI target, boolean durable) throws IOException {
        fetch(run, item, target, durable);
        if (crc32c(target) != item.checksum()) {
            throw new IOException(item.path() + " is damaged.");
        }
    }

    /** Fills an empty local directory, which is empty again if this fails. */
    void fetchFiles(URI run, List<Item> files, Path directory) throws IOException {
        try {
            for (Item file : files) {
                fetchChecked(run, file, Locations.child(directory.toUri(), file.name()), false);
            }
        } catch (IOException e) {
            LocalFiles.deleteTree(directory);
            Files.createDirectory(directory);
            throw e;
        }
    }

    /** A plan is always worth keeping, since without it no task would match. */
    void putPlan(URI plan, boolean guesses) throws IOException {
        copy(plan, Locations.child(kept.own(), Kept.plan(guesses)), false);
    }

    private void copy(URI source, URI target, boolean durable) throws IOException {
        storage.copy(source, target, durable, resources::pulse);
    }

    private long crc32c(URI object) throws IOException {
        return storage.crc32c(object, resources::pulse);
    }
}
