package dev.fanfold.storage.listing;

import dev.fanfold.storage.Locations;
import java.net.URI;

/**
 * One input file as it was when the job was planned.
 *
 * @param name the argument plus the path below it, percent-encoded, since a file's name need not be text
 * @param identity as {@link dev.fanfold.storage.ObjectReader#identity} gives it
 */
public record ListedFile(URI location, String name, long size, String identity) {
    /** Returns the name's true bytes. */
    public byte[] nameBytes() {
        return Locations.decode(name);
    }
}
