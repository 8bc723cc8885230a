package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Cursor;
import dev.fanfold.api.Plan;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.api.unstable.read.Source;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the lines of records as a task reads them. So that a task in the middle of a large file need not read all before it, an
 * earlier stage counts the line ends in each block of such files.
 */
final class LineNumbers {
    static final int BLOCK_BYTES = 16 << 20;

    private final Supplier<Cursor<Long, Long>> blocks;
    private @Nullable Source source;
    private Tally tally = new Tally(InputStream.nullInputStream(), 0);

    LineNumbers(Plan plan, String input) {
        Hooks hooks = Hooks.of(plan);
        blocks = hooks.share(hooks.named(
                "count lines",
                hooks.read(input, new BlockFormat())
                        .map(Codec.LONG, Codec.LONG, (block, out) -> out.emit(block.key(), block.ends()))));
        plan.onCleanUp(() -> tally.in.close());
    }

    /** Takes ascending offsets of each source, and returns a line or in Parquet a row, counted from 1. */
    long lineOf(Source next, long offset) throws IOException {
        if (next.isParquet()) {
            return offset + 1;
        }
        if (next != source) {
            tally.in.close();
            source = next;
            long start = next.end() == Long.MAX_VALUE ? 0 : offset / BLOCK_BYTES * BLOCK_BYTES;
            tally = new Tally(next.open(start, next.end()), start);
            if (start > 0) {
                addBlocks(keyOf(next, 0), keyOf(next, start));
            }
        }
        tally.countTo(offset);
        return 1 + (tally.lineFeeds > 0 ? tally.lineFeeds : tally.carriageReturns);
    }

    private void addBlocks(long fromKey, long toKey) {
        for (Cursor<Long, Long> counted = blocks.get(); counted.next() && counted.key() < toKey; ) {
            if (counted.key() >= fromKey) {
                tally.lineFeeds += counted.value() >>> Integer.SIZE;
                tally.carriageReturns += counted.value().intValue();
            }
        }
    }

    private static long keyOf(Source source, long offset) {
        return (long) source.file().ordinal() << Integer.SIZE | offset / BLOCK_BYTES;
    }

    /** Counts a stream's line ends. */
    private static final class Tally {
        final InputStream in;
        long lineFeeds;
        long carriageReturns;

        private byte[] buffer = {};
        private int at;
        private long position;

        Tally(InputStream in, long position) {
            this.in = in;
            this.position = position;
        }

        void countTo(long offset) throws IOException {
            while (position < offset) {
                if (at == buffer.length) {
                    buffer = in.readNBytes(8 << 10);
                    at = 0;
                }
                if (buffer.length == 0) {
                    throw new EOFException("The file has become shorter.");
                }
                int to = (int) Math.min(buffer.length, at + offset - position);
                lineFeeds += Bytes.count(buffer, at, to, (byte) '\n');
                carriageReturns += lineFeeds > 0 ? 0 : Bytes.count(buffer, at, to, (byte) '\r');
                position += to - at;
                at = to;
            }
        }
    }

    /** A block's file and number, and its counts of LF and CR, each as the halves of a long. */
    private record Block(long key, long ends) {}

    /** Reads the whole blocks of the files that tasks can share. */
    private static final class BlockFormat implements Format<Block> {
        @Override
        public Content content() {
            return Content.CHARACTERS;
        }

        @Override
        public boolean skippable() {
            return false;
        }

        @Override
        public boolean reports() {
            return false;
        }

        @Override
        public long boundary(Source source, long position) {
            return Math.min(source.end(), (position + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES);
        }

        @Override
        public void read(Source source, long from, long to, Records<Block> records) throws Exception {
            boolean shared = source.end() != Long.MAX_VALUE && !source.isParquet();
            for (long start = from / BLOCK_BYTES * BLOCK_BYTES;
                    shared && start + BLOCK_BYTES <= to;
                    start += BLOCK_BYTES) {
                try (InputStream in = source.open(start, start + BLOCK_BYTES)) {
                    Tally block = new Tally(in, start);
                    block.countTo(start + BLOCK_BYTES);
                    records.accept(
                            new Block(keyOf(source, start), block.lineFeeds << Integer.SIZE | block.carriageReturns),
                            start);
                }
            }
        }
    }
}
