package dev.fanfold.jobs.python;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.GatheringByteChannel;
import java.util.Arrays;

/**
 * One message to or from an interpreter: a byte for its kind, the number of its items, each one's length, and their
 * bytes. Those numbers have four bytes, the lowest first.
 *
 * <p>The two sides take turns. The engine sends one frame, and the interpreter any number up to {@link #READY}.
 */
final class Frame {
    /** To the interpreter, once: each NAME=VALUE. */
    static final byte PARAMS = 'A';

    /** To it: the number of the task's stage, its input's name, whether it skips bad records, and its memory. */
    static final byte START = 'S';

    /** To it: a file's name, and lines with LFs between them. From it: an output's number, and whole lines. */
    static final byte LINES = 'L';

    /** To it: a file's name, and a JSON array. From it: an output's number, and JSON Lines. */
    static final byte ROWS = 'R';

    /** To it: a file's name and its contents. */
    static final byte FILE = 'F';

    /** To it: {@link Chunks}, in order. */
    static final byte CHUNKS = 'C';

    /** To it: the task has no more. */
    static final byte END = 'E';

    /** From it: the lines of an {@link Outline}. */
    static final byte OUTLINE = 'O';

    /** From it: keys for the shuffle, and then as many values. */
    static final byte PAIRS = 'P';

    /** From it: the byte that starts a string's key, and strings with NULs between them, each with the value 1. */
    static final byte ONES = 'U';

    /** From it: a record's place in the last frame, and the cause. */
    static final byte SKIPPED = 'K';

    /** From it: names and amounts, in turn. */
    static final byte COUNTERS = 'N';

    /** From it, before it ends: a record's place in the last frame or -1, any other place, and the traceback. */
    static final byte FAILED = 'X';

    static final byte READY = 'Y';

    private static final int HEAD_BYTES = 1 + Integer.BYTES;

    private byte kind;
    private int count;

    /** Item {@code i} lies from {@code ends[i]} up to {@code ends[i + 1]}. */
    private int[] ends = new int[8];

    private final TextBuilder content = new TextBuilder();
    private final byte[] buffer = new byte[64 << 10];

    Frame start(byte newKind) {
        kind = newKind;
        count = 0;
        content.clear();
        return this;
    }

    Frame add(String item) {
        return add(Text.of(item));
    }

    Frame add(Text item) {
        content.append(item);
        return endItem();
    }

    /** Returns where to append the next item, up to {@link #endItem}. */
    TextBuilder content() {
        return content;
    }

    Frame endItem() {
        return endItemAt(content.length());
    }

    byte kind() {
        return kind;
    }

    int count() {
        return count;
    }

    Text item(int index, Text into) {
        return into.set(content.text(), ends[index], ends[index + 1]);
    }

    String string(int index) {
        return item(index, new Text()).toString();
    }

    void writeTo(GatheringByteChannel out) throws IOException {
        ByteBuffer head =
                ByteBuffer.allocate(HEAD_BYTES + count * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        head.put(kind).putInt(count);
        for (int i = 0; i < count; i++) {
            head.putInt(ends[i + 1] - ends[i]);
        }
        ByteBuffer rest = ByteBuffer.wrap(content.text().array(), 0, content.length());
        ByteBuffer[] both = {head.flip(), rest};
        while (head.hasRemaining() || rest.hasRemaining()) {
            out.write(both);
        }
    }

    /** @throws EOFException if the interpreter has ended */
    void readFrom(DataInputStream in) throws IOException {
        start(in.readByte());
        for (int left = Integer.reverseBytes(in.readInt()); left > 0; left--) {
            endItemAt(ends[count] + Integer.reverseBytes(in.readInt()));
        }
        for (int left = ends[count], size; left > 0; left -= size) {
            size = Math.min(left, buffer.length);
            in.readFully(buffer, 0, size);
            content.append(buffer, 0, size);
        }
    }

    private Frame endItemAt(int end) {
        if (++count == ends.length) {
            ends = Arrays.copyOf(ends, 2 * count);
        }
        ends[count] = end;
        return this;
    }
}
