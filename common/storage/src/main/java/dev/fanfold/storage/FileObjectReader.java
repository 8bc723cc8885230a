package dev.fanfold.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;

/** An open file, read by position so that its streams share no state. */
final class FileObjectReader implements ObjectReader {
    private final FileChannel channel;
    private final BasicFileAttributes attributes;

    private FileObjectReader(FileChannel channel, BasicFileAttributes attributes) {
        this.channel = channel;
        this.attributes = attributes;
    }

    static FileObjectReader open(Path file) throws IOException {
        // Looking first keeps a pipe from blocking the open for ever.
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            String reason = attributes.isDirectory() ? "Is a directory" : "Not a regular file";
            throw new FileSystemException(file.toString(), null, reason);
        }
        return new FileObjectReader(FileChannel.open(file), attributes);
    }

    @Override
    public long size() {
        return attributes.size();
    }

    @Override
    public String identity() {
        return FileStorage.identity(attributes);
    }

    @Override
    public InputStream read(long from, long to) {
        return new Range(from, Math.min(to, size()));
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private final class Range extends InputStream {
        private final long end;
        private long position;

        Range(long from, long end) {
            this.position = from;
            this.end = end;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            Objects.checkFromIndexSize(offset, length, into.length);
            if (length == 0) {
                return 0;
            }
            if (position >= end) {
                return -1;
            }
            int wanted = (int) Math.min(Math.min(length, LocalFiles.TRANSFER_BYTES), end - position);
            int count = channel.read(ByteBuffer.wrap(into, offset, wanted), position);
            if (count < 0) {
                throw new IOException("The file was cut short at byte " + position + " while it was read.");
            }
            position += count;
            return count;
        }

        @Override
        public long skip(long count) {
            long skipped = Math.max(0, Math.min(count, end - position));
            position += skipped;
            return skipped;
        }
    }
}
