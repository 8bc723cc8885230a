package dev.fanfold.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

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

    private final class Range extends RangeStream {
        Range(long from, long end) {
            super(from, end);
        }

        @Override
        protected int readAt(long position, byte[] into, int offset, int length) throws IOException {
            int count =
                    channel.read(ByteBuffer.wrap(into, offset, Math.min(length, LocalFiles.TRANSFER_BYTES)), position);
            if (count < 0) {
                throw new IOException("The file was cut short at byte " + position + " while it was read.");
            }
            return count;
        }
    }
}
