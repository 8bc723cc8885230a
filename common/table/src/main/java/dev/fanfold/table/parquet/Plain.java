package dev.fanfold.table.parquet;

import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.bytes.Utf8;
import dev.fanfold.table.value.Type;
import java.util.HexFormat;

/** Reads a leaf's values in the plain encoding, which is also that of dictionaries. */
final class Plain {
    private final int width;
    private final long mask;
    private final boolean text;
    private byte[] bytes = {};
    private int next;
    private int end;

    Plain(Node leaf) {
        width = leaf.width();
        mask = leaf.type().kind() == Type.Kind.UINT ? 0xFFFF_FFFFL : -1L;
        text = leaf.storesText();
    }

    static Refusal endsEarly() {
        return Refusal.damaged("a page has fewer values than it says");
    }

    void start(Buffer buffer, int from) {
        bytes = buffer.bytes;
        next = from;
        end = buffer.length;
    }

    byte[] bytes() {
        return bytes;
    }

    /** Fails unless so many values can follow. */
    void require(int count) {
        if (count < 0 || (long) count * (width == 0 ? Integer.BYTES : width) > end - next) {
            throw endsEarly();
        }
    }

    void readNumbers(long[] into, int at, int count) {
        require(count);
        byte[] array = bytes;
        int from = next;
        if (width == Long.BYTES) {
            for (int i = 0; i < count; i++) {
                into[at + i] = Bytes.getLong(array, from + Long.BYTES * i);
            }
        } else {
            for (int i = 0; i < count; i++) {
                into[at + i] = Buffer.getInt(array, from + Integer.BYTES * i) & mask;
            }
        }
        next += count * width;
    }

    /** Finds the next values in {@link #bytes}. Text must be UTF-8. */
    void readSlices(int[] starts, int[] ends, int at, int count) {
        require(count);
        if (width > 0) {
            for (int i = at; i < at + count; i++) {
                starts[i] = next;
                next += width;
                ends[i] = next;
            }
            return;
        }
        byte[] array = bytes;
        int place = next;
        int lengthBits = 0;
        for (int i = at; i < at + count; i++) {
            int length = Buffer.getInt(array, place);
            place += Integer.BYTES;
            if (length < 0 || length > end - place) {
                throw endsEarly();
            }
            starts[i] = place;
            place += length;
            ends[i] = place;
            lengthBits |= length;
        }
        // Lengths whose bytes are all ASCII can be checked along with the text between them.
        if (text && ((lengthBits & Bytes.HIGH_BITS) != 0 || Utf8.firstInvalid(array, next, place) >= 0)) {
            checkEach(starts, ends, at, at + count);
        }
        next = place;
    }

    private void checkEach(int[] starts, int[] ends, int from, int to) {
        for (int i = from; i < to; i++) {
            int invalid = Utf8.firstInvalid(bytes, starts[i], ends[i]);
            if (invalid >= 0) {
                throw new Refusal("a string has the byte 0x"
                        + HexFormat.of().withUpperCase().toHexDigits(bytes[invalid])
                        + ", which is not valid UTF-8, as Parquet's strings must be.");
            }
        }
    }
}
