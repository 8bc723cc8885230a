package dev.fanfold.table.json;

import dev.fanfold.api.unstable.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A key that an earlier line had at some place in its order, from the brace or the end of the last value up to its own value. The lines of a
 * file mostly have the same keys in the same order, and comparing costs a fraction of checking and looking up.
 */
final class KnownKey {
    private static final int MAX_BYTES = 48;

    /** What is wanted of the key, if anything. */
    JsonPaths.@Nullable Key wanted;

    /** The top-level field that it is, if all of those are wanted. */
    @Nullable
    JsonValues field;

    /** Whether the key is written as it is wanted, and not in another case. */
    boolean exact;

    /** How many bytes there are up to the value. */
    int length;

    private final long[] laterWords = new long[MAX_BYTES / Long.BYTES];
    private long firstWord = -1;
    private long firstMask;
    private long secondMask;
    private boolean opens;
    private @Nullable JsonPaths object;

    /** Returns whether the key at a place, in an object of which this is wanted, is this one. */
    boolean isAt(byte[] line, int at, @Nullable JsonPaths paths, boolean first) {
        if ((Bytes.getLong(line, at) & firstMask) != firstWord || paths != object || first != opens) {
            return false;
        }
        // No key holds a line end, so this stops within a long of one.
        return length <= Long.BYTES
                || ((Bytes.getLong(line, at + Long.BYTES) & secondMask) == laterWords[1]
                        && (length <= 2 * Long.BYTES || restIsAt(line, at)));
    }

    private boolean restIsAt(byte[] line, int at) {
        for (int done = 2 * Long.BYTES; done < length; done += Long.BYTES) {
            if (Bytes.getLong(line, at + done, length - done) != laterWords[done / Long.BYTES]) {
                return false;
            }
        }
        return true;
    }

    /** Becomes the key between two places. One that is too long is never recognised. */
    void learn(byte[] line, int from, int to, @Nullable JsonPaths paths, boolean first) {
        object = paths;
        opens = first;
        length = to - from;
        secondMask = -1L >>> (Byte.SIZE * Math.max(0, 2 * Long.BYTES - length));
        firstMask = length > MAX_BYTES ? 0 : -1L >>> (Byte.SIZE * Math.max(0, Long.BYTES - length));
        firstWord = length > MAX_BYTES ? -1 : Bytes.getLong(line, from) & firstMask;
        for (int done = Long.BYTES; done < Math.min(length, MAX_BYTES); done += Long.BYTES) {
            laterWords[done / Long.BYTES] = Bytes.getLong(line, from + done, length - done);
        }
    }
}
