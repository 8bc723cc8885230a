package dev.fanfold.engine.input;

import dev.fanfold.storage.Locations;
import dev.fanfold.storage.listing.ListedFile;

/**
 * The part of a file that falls to one task, before it is moved to record boundaries.
 *
 * @param ordinal the file's place in input order
 */
public record Slice(ListedFile file, int ordinal, long from, long to) {
    public static Slice whole(ListedFile file, int ordinal) {
        return new Slice(file, ordinal, 0, file.size());
    }

    public Slice part(long partFrom, long partTo) {
        return new Slice(file, ordinal, partFrom, partTo);
    }

    public long bytes() {
        return to - from;
    }

    /** Names the slice for a message. */
    public String describe() {
        String name = Locations.display(file.name());
        return bytes() == file.size() ? name : name + ", bytes " + from + " to " + to;
    }
}
