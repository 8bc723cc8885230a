package dev.fanfold.api.unstable.read;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A way to read a file as records. An instance serves one task, on one thread, for all of that task's files.
 *
 * @param <T> the record, which may be borrowed: valid only until the next one is read
 */
public interface Format<T> {
    /** What a format's bytes have been through. */
    enum Content {
        /** Decompressed, and decoded into UTF-8 from any other encoding. Where only CR ends lines, it has become LF. */
        BYTES,
        /** Decompressed, and decoded into UTF-8. The format checks that it is valid. */
        CHARACTERS
    }

    Content content();

    /** Returns whether several tasks may share one file. If not, {@link #boundary} is never called. */
    default boolean splittable() {
        return true;
    }

    /** Returns whether a record that makes the job throw may be skipped: not if splits or buffers decide what it holds. */
    default boolean skippable() {
        return true;
    }

    /**
     * Returns a place at or after {@code position} where a record starts, or the source's end. Two neighbouring tasks
     * ask for the same position and must get the same answer, and a later position never gives an earlier answer.
     */
    long boundary(Source source, long position) throws IOException;

    /**
     * As {@link #boundary}, for sampling, which can do with a place that is only likely to start a record. A format with
     * few boundaries may move a window's {@code start} back.
     */
    default long likelyBoundary(Source source, long position, boolean start) throws IOException {
        return boundary(source, position);
    }

    default boolean readsParquet() {
        return false;
    }

    /** Returns false for an extra pass over an input, whose bad records and damaged files another pass reports. */
    default boolean reports() {
        return true;
    }

    /** Names a record of the file being read, if its offset is none of a byte. */
    default @Nullable String describe(long offset) {
        return null;
    }

    /** Passes on each record between two boundaries, in order. */
    void read(Source source, long from, long to, Records<T> records) throws Exception;
}
