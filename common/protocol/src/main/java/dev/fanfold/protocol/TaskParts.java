package dev.fanfold.protocol;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * What one task of the last stage gives to the result. Its size does not depend on the number of parts.
 *
 * @param count how many parts it wrote, which may be none
 * @param bytes the size of all its parts and added files
 * @param firstName the percent-encoded path in the output of the part at {@link TaskOutput#location}; null without one
 * @param list the object that describes each part, if there are several. It outlasts the commit
 * @param listChecksum of that list, or 0
 * @param added null without added files, and in what earlier releases stored
 */
public record TaskParts(
        int count,
        long bytes,
        @Nullable String firstName,
        @Nullable URI list,
        long listChecksum,
        @Nullable Added added) {
    /**
     * The files that a task adds beside its parts.
     *
     * @param list the object that describes each. It outlasts the commit
     */
    public record Added(int count, URI list) {}

    public TaskParts with(Added files) {
        return new TaskParts(count, bytes, firstName, list, listChecksum, files);
    }
}
