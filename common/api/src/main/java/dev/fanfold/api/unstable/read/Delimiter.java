package dev.fanfold.api.unstable.read;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.bytes.Utf8;
import java.io.IOException;
import java.io.InputStream;

/** What ends a record in a format whose records can be told apart without reading from the file's start. */
public enum Delimiter {
    /** Only LF. */
    LF {
        @Override
        public int firstEnd(byte[] bytes, int from, int to) {
            return after(Bytes.indexOf(bytes, from, to, (byte) '\n'));
        }

        @Override
        public int lastEnd(byte[] bytes, int from, int to) {
            return after(Bytes.lastIndexOf(bytes, from, to, (byte) '\n'));
        }
    },

    /** LF, CRLF or a lone CR. */
    ANY_LINE_END {
        @Override
        public int firstEnd(byte[] bytes, int from, int to) {
            int found = Bytes.indexOfEither(bytes, from, to, (byte) '\n', (byte) '\r');
            if (found < 0 || bytes[found] == '\n') {
                return after(found);
            }
            return found + 1 == to ? -1 : found + (bytes[found + 1] == '\n' ? 2 : 1);
        }

        @Override
        public int lastEnd(byte[] bytes, int from, int to) {
            for (int i = to - 1; i >= from; i--) {
                if (bytes[i] == '\n' || (bytes[i] == '\r' && i + 1 < to)) {
                    return i + 1;
                }
            }
            return -1;
        }
    },

    /** Any UTF-8 character that cannot be part of a word. */
    NON_WORD {
        @Override
        public int firstEnd(byte[] bytes, int from, int to) {
            int end = -1;
            for (int i = from; i < to && end < 0; i++) {
                end = endOfNonWord(bytes, i, to);
            }
            return end;
        }

        @Override
        public int lastEnd(byte[] bytes, int from, int to) {
            int end = -1;
            for (int i = to - 1; i >= from && end < 0; i--) {
                end = endOfNonWord(bytes, i, to);
            }
            return end;
        }
    };

    /** The most bytes that it takes to recognise a delimiter. */
    static final int MAX_BYTES = 4;

    /** Returns the place after the first delimiter that is sure to lie whole in the range, or -1. */
    public abstract int firstEnd(byte[] bytes, int from, int to);

    /** Returns the place after the last delimiter that is sure to lie whole in the range, or -1. */
    public abstract int lastEnd(byte[] bytes, int from, int to);

    /** Implements {@link Format#boundary}: the end of the first delimiter that reaches {@code position}. */
    public long boundary(Source source, long position) throws IOException {
        long from = position - 1;
        for (int size = 4096; from - position <= source.maxRecordBytes(); size = Math.min(2 * size, 1 << 20)) {
            byte[] window = new byte[size];
            try (InputStream in = source.open(from, from + size)) {
                int count = in.readNBytes(window, 0, size);
                int end = firstEnd(window, 0, count);
                if (end >= 0 || count < size) {
                    return from + (end >= 0 ? end : count);
                }
            }
            from += size - MAX_BYTES;
        }
        throw source.tooLong(lastBoundary(source, position));
    }

    /** Returns where the last record that ends by {@code position} ends, or the source's start. */
    public long lastBoundary(Source source, long position) throws IOException {
        byte[] window = new byte[1 << 16];
        for (long to = position; ; to -= window.length - MAX_BYTES) {
            long from = Math.max(source.start(), to - window.length);
            try (InputStream in = source.open(from, to)) {
                int end = lastEnd(window, 0, in.readNBytes(window, 0, window.length));
                if (end >= 0 || from == source.start()) {
                    return from + Math.max(0, end);
                }
            }
        }
    }

    private static int after(int index) {
        return index < 0 ? -1 : index + 1;
    }

    private static int endOfNonWord(byte[] bytes, int index, int to) {
        int size = Utf8.sizeAt(bytes, index, to);
        return size > 0 && !Text.isWordPart(Utf8.codePointAt(bytes, index, size)) ? index + size : -1;
    }
}
