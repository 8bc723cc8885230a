package dev.fanfold.storage;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The process's pool of native buffers. Only a garbage collection frees one, and a job may need none for minutes. */
final class NativeBuffers {
    /** Direct I/O wants addresses, positions and sizes to be multiples of the file system's block. */
    private static final int ALIGNMENT = 64 << 10;

    private static final Map<Integer, Queue<ByteBuffer>> SPARE_BY_SIZE = new ConcurrentHashMap<>();

    private NativeBuffers() {}

    /** Returns a cleared buffer that suits direct I/O. The size is a multiple of 64 KiB. */
    static ByteBuffer take(int bytes) {
        ByteBuffer spare = spare(bytes).poll();
        return spare != null
                ? spare.clear()
                : ByteBuffer.allocateDirect(bytes + ALIGNMENT)
                        .alignedSlice(ALIGNMENT)
                        .slice(0, bytes);
    }

    /** Takes back a buffer that nothing uses any longer. */
    static void give(ByteBuffer buffer) {
        spare(buffer.capacity()).add(buffer);
    }

    private static Queue<ByteBuffer> spare(int bytes) {
        return SPARE_BY_SIZE.computeIfAbsent(bytes, size -> new ConcurrentLinkedQueue<>());
    }
}
