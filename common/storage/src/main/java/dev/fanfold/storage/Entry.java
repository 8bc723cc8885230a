package dev.fanfold.storage;

import java.util.Arrays;
import java.util.Comparator;

/**
 * Something in a directory.
 *
 * @param name one path segment, {@linkplain Locations#encode percent-encoded}
 * @param identity for a file, as {@link ObjectReader#identity} gives it; for a directory, what tells it from every
 *     other that this process can see, by whatever path
 */
public record Entry(String name, Kind kind, long size, String identity, long modifiedMillis) {
    /** Orders a directory's entries so that a depth-first walk meets whole paths in byte order. */
    public static final Comparator<Entry> PATH_ORDER = (left, right) -> {
        String first = left.segment();
        String second = right.segment();
        return first.indexOf('%') < 0 && second.indexOf('%') < 0
                ? first.compareTo(second)
                : Arrays.compareUnsigned(Locations.decode(first), Locations.decode(second));
    };

    /** What an entry is. */
    public enum Kind {
        FILE,
        DIRECTORY,
        LINK,
        /** A pipe, a socket or a device. */
        SPECIAL
    }

    public Entry renamed(String newName) {
        return new Entry(newName, kind, size, identity, modifiedMillis);
    }

    public boolean isDirectory() {
        return kind == Kind.DIRECTORY;
    }

    /** Returns what the entry adds to its directory's URI: the name, and a slash if it is a directory. */
    public String segment() {
        return isDirectory() ? name + '/' : name;
    }
}
