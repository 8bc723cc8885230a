package dev.fanfold.storage;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** An open file, read by position so that its streams share no state. */
final class FileObjectReader implements ObjectReader {
    private static final boolean LINUX = System.getProperty("os.name", "").equals("Linux");

    /** The bits of a Linux device number that name its driver. */
    private static final long MAJOR_NUMBER = 0xFFFF_F000_000F_FF00L;

    private final Path file;
    private final FileChannel channel;
    private final long size;
    private final boolean onOwnDisk;

    private FileObjectReader(Path file, FileChannel channel, long size, boolean onOwnDisk) {
        this.onOwnDisk = onOwnDisk;
        this.file = file;
        this.channel = channel;
        this.size = size;
    }

    static FileObjectReader open(Path file) throws IOException {
        // Looking first keeps a pipe from blocking the open for ever.
        Map<String, Object> attributes = Files.readAttributes(file, "unix:mode,dev");
        int type = FileMode.typeOf((Integer) requireNonNull(attributes.get("mode")));
        if (type != FileMode.REGULAR) {
            String reason = type == FileMode.DIRECTORY ? "Is a directory" : "Not a regular file";
            throw new FileSystemException(file.toString(), null, reason);
        }
        FileChannel channel = FileChannel.open(file);
        try {
            // Until a file has been opened, NFS may give the size that it had a minute ago.
            return new FileObjectReader(
                    file, channel, channel.size(), isDisk((Long) requireNonNull(attributes.get("dev"))));
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** Linux gives the major number 0 to NFS, SMB, FUSE and whatever else has no block device of its own. */
    static boolean isDisk(long device) {
        return LINUX && (device & MAJOR_NUMBER) != 0;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public String identity() throws IOException {
        if (!onOwnDisk) {
            // Only an open makes NFS ask its server.
            FileChannel.open(file).close();
        }
        return FileIdentity.of(Files.readAttributes(file, FileIdentity.ATTRIBUTES));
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
