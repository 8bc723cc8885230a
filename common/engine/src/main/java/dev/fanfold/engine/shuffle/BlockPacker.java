package dev.fanfold.engine.shuffle;

import dev.fanfold.storage.compression.Compressions;

/** Compresses a run file's blocks in place, and tries ever more rarely while that gains too little. */
final class BlockPacker {
    private static final int MIN_BYTES = 256;

    /** A larger block is one large pair, which is not worth a second copy in memory. */
    static final int MAX_BYTES = 4 << 20;

    private static final int MAX_PAUSE_BLOCKS = 64;

    private byte[] packed = {};
    private int pauseBlocks;
    private int blocksToSkip;

    /** Returns the block's new length, which is the old one if the block is as it was. */
    int pack(byte[] bytes, int from, int length) {
        if (length < MIN_BYTES || length > MAX_BYTES || blocksToSkip-- > 0) {
            return length;
        }
        int room = Compressions.maxPackedBytes(length);
        if (packed.length < room) {
            packed = new byte[room];
        }
        int packedLength = Compressions.packBlock(bytes, from, length, packed);
        // A smaller saving is not worth decompressing for.
        boolean gains = packedLength <= length - length / 8;
        pauseBlocks = gains ? 0 : Math.min(MAX_PAUSE_BLOCKS, 2 * pauseBlocks + 1);
        blocksToSkip = pauseBlocks;
        if (!gains) {
            return length;
        }
        System.arraycopy(packed, 0, bytes, from, packedLength);
        return packedLength;
    }
}
