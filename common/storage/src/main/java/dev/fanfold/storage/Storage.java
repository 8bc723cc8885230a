package dev.fanfold.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/**
 * Write-once objects named by URI. A directory's URI ends with a slash. Implementations are thread-safe, and report a
 * missing object as {@link java.nio.file.NoSuchFileException}.
 */
public interface Storage {
    ObjectReader open(URI object) throws IOException;

    /**
     * Opens an object that {@link #create} wrote and nothing replaces, which need take no request since its size is
     * known. A missing object, or one of another size, may then fail only when it is read. The reader may lack an identity.
     */
    default ObjectReader openWritten(URI object, long size) throws IOException {
        return open(object);
    }

    /**
     * Starts an object, and the directories above it.
     *
     * @param durable whether the committed object must survive a power cut
     */
    ObjectWriter create(URI object, boolean durable) throws IOException;

    /** Deletes an object, or a directory with all that is below it. A missing one is no error. */
    void delete(URI objectOrDirectory) throws IOException;

    /** Returns what lies directly in a directory, in {@link Entry#PATH_ORDER}; nothing for a missing one. */
    List<Entry> list(URI directory) throws IOException;

    /** Describes an object or a directory, following links. A directory is found with or without its slash. */
    Optional<Entry> stat(URI objectOrDirectory) throws IOException;

    /** Returns a line of text that is equal for two locations, in any process, if they lie in one bucket of one store. */
    default String storeOf(URI location) throws IOException {
        return location.getScheme();
    }

    /** Returns whether a location is reached over a network, so that each request takes time and it has no local path. */
    default boolean isRemote(URI location) {
        return !Locations.isFile(location);
    }

    /**
     * Returns how often an operation has failed because the link to the storage was down. Whatever was at work
     * meanwhile may have taken that for a fault of its input.
     */
    default long outages() {
        return 0;
    }

    /** Returns whether a location is a directory or lies below it, once links are followed. */
    default boolean contains(URI directory, URI location) throws IOException {
        if (Locations.isFile(directory) && Locations.isFile(location)) {
            return LocalFiles.realPath(Locations.toPath(location))
                    .startsWith(LocalFiles.realPath(Locations.toPath(directory)));
        }
        return (Locations.display(location) + '/').startsWith(Locations.display(directory) + '/');
    }

    /** Gives an object a second name without copying its bytes, and returns false if that cannot be done. */
    default boolean link(URI source, URI target, boolean durable) throws IOException {
        return Locations.isFile(source)
                && Locations.isFile(target)
                && LocalFiles.link(Locations.toPath(source), Locations.toPath(target), durable);
    }

    /** Copies an object. {@code onBlock} is called now and then, as a sign of life. */
    default void copy(URI source, URI target, boolean durable, Runnable onBlock) throws IOException {
        try (ObjectWriter writer = create(target, durable)) {
            copyTo(source, writer, onBlock);
            writer.commit();
        }
    }

    /** Returns the permit that an object stands for. Only object stores have them, since files can be renamed. */
    default Permit permit(URI object) throws IOException {
        throw new UnsupportedOperationException(object + " is not in an object store.");
    }

    /** Returns all of a small object. */
    default byte[] readAll(URI object) throws IOException {
        try (ObjectReader reader = open(object);
                InputStream in = reader.read(0, reader.size())) {
            return in.readAllBytes();
        }
    }

    /** Stores a small object. */
    default void writeAll(URI object, byte[] content, boolean durable) throws IOException {
        try (ObjectWriter writer = create(object, durable)) {
            writer.write(content);
            writer.commit();
        }
    }

    /** Returns all that is not a directory at any depth below one, each named by its path from there. */
    default List<Entry> listTree(URI directory) throws IOException {
        List<Entry> tree = new ArrayList<>();
        for (Entry entry : list(directory)) {
            if (entry.isDirectory()) {
                for (Entry below : listTree(Locations.child(directory, entry.segment()))) {
                    tree.add(below.renamed(entry.segment() + below.name()));
                }
            } else {
                tree.add(entry);
            }
        }
        return tree;
    }

    /** Writes all of an object to a stream. {@code onBlock} is called for each block, as a sign of life. */
    default void copyTo(URI object, OutputStream out, Runnable onBlock) throws IOException {
        try (ObjectReader reader = open(object);
                InputStream in = reader.read(0, reader.size())) {
            byte[] block = new byte[(int) Math.min(reader.size() + 1, 128 << 10)];
            for (int count; (count = in.read(block)) >= 0; ) {
                onBlock.run();
                out.write(block, 0, count);
            }
        }
    }

    /** Reads an object as {@link #copyTo} does, and returns its CRC32C. */
    default long crc32c(URI object, Runnable onBlock) throws IOException {
        CRC32C crc = new CRC32C();
        copyTo(object, new CheckedOutputStream(OutputStream.nullOutputStream(), crc), onBlock);
        return crc.getValue();
    }

    /** Copies an object to a local file, which it replaces. */
    default void download(URI object, Path file) throws IOException {
        try (ObjectReader reader = open(object);
                InputStream in = reader.read(0, reader.size())) {
            Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
        }
    }
}
