package dev.fanfold.engine.kept;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Text;
import dev.fanfold.engine.kept.KeptEntry.Item;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.Kept;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.ObjectWriter;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.output.StagedPart;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32C;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** Moves the entries and objects of one task or unit to and from the directories of kept work. Its errors cost only work done again. */
final class Shelves {
    /** Copying this much for each millisecond of work adds about 3% to the work. */
    private static final long CHEAP_BYTES_PER_MILLI = 40_000;

    private static final long ALWAYS_CHEAP_BYTES = 64 << 10;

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

    /** Keeps an object, as a link or else as a copy if the job resumes or the copy is cheap. */
    Item hold(String shelf, StagedPart object) throws IOException {
        String path = shelf + Long.toHexString(ThreadLocalRandom.current().nextLong());
        URI target = Locations.child(kept.own(), path);
        if (!link(object.source(), target)) {
            copiedBytes += object.bytes();
            if (!isWorthCopying(copiedBytes)) {
                throw new IOException("Doing the work again costs less than keeping it.");
            }
            copy(object.source(), target, false);
        }
        return new Item(path, object.name(), object.bytes(), object.records(), object.checksum());
    }

    private boolean isWorthCopying(long bytes) {
        long workMillis = (System.nanoTime() - startNanos) / 1_000_000;
        return spec.policy().resume() != null || bytes <= ALWAYS_CHEAP_BYTES + workMillis * CHEAP_BYTES_PER_MILLI;
    }

    /** Keeps all that lies below a local directory, which must be regular files. */
    List<Item> holdFiles(@Nullable Path directory) throws IOException {
        List<Item> items = new ArrayList<>();
        for (Entry entry : directory == null ? List.<Entry>of() : storage.listTree(directory.toUri())) {
            if (entry.kind() != Entry.Kind.FILE) {
                throw new IOException(entry.name() + " is no regular file.");
            }
            URI file = Locations.child(requireNonNull(directory).toUri(), entry.name());
            items.add(hold(Kept.HELD, new StagedPart(entry.name(), file, entry.size(), 0, crc32c(file))));
        }
        return items;
    }

    /** Puts a kept object in place unchecked. Once its run has succeeded, it is found in the job's output. */
    void fetch(URI run, Item item, URI target, boolean durable) throws IOException {
        URI source = Locations.child(run, item.path());
        OutputSpec output = spec.output();
        if (output != null && !item.name().isEmpty() && storage.stat(source).isEmpty()) {
            source = Locations.child(output.directory(), item.name());
        }
        if (storage.stat(source).map(Entry::size).orElse(-1L) != item.bytes()) {
            throw new NoSuchFileException(source.toString());
        }
        if (!link(source, target)) {
            copy(source, target, durable);
        } else if (durable) {
            try (FileChannel file = FileChannel.open(Locations.toPath(target))) {
                file.force(true);
            }
            LocalFiles.syncDirectory(LocalFiles.parent(Locations.toPath(target)));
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

    private static boolean link(URI source, URI target) throws IOException {
        if (!Locations.isFile(source) || !Locations.isFile(target) || Files.isSymbolicLink(Locations.toPath(source))) {
            return false;
        }
        Path link = Locations.toPath(target);
        LocalFiles.createDirectories(LocalFiles.parent(link), false);
        try {
            Files.createLink(link, Locations.toPath(source));
            return true;
        } catch (FileSystemException otherFileSystem) {
            return false;
        }
    }

    private void copy(URI source, URI target, boolean durable) throws IOException {
        try (ObjectWriter writer = storage.create(target, durable)) {
            read(source, block -> writer.write(block.array(), block.offset(), block.length()));
            writer.commit();
        }
    }

    long crc32c(URI object) throws IOException {
        CRC32C crc = new CRC32C();
        read(object, block -> crc.update(block.array(), block.offset(), block.length()));
        return crc.getValue();
    }

    private void read(URI object, IOConsumer<Text> blocks) throws IOException {
        try (ObjectReader reader = storage.open(object);
                InputStream in = reader.read(0, reader.size())) {
            byte[] buffer = new byte[(int) Math.min(reader.size() + 1, 128 << 10)];
            Text block = new Text();
            for (int count; (count = in.read(buffer)) >= 0; ) {
                resources.pulse();
                blocks.accept(block.set(buffer, 0, count));
            }
        }
    }
}
