package dev.fanfold.jobs.command;

import java.io.Closeable;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;

/** This process's ends of a starter's named pipes. Commands take turns on two pairs of them. */
final class Pipes implements Closeable {
    private final Path directory;
    private final List<FileChannel> outputs = new ArrayList<>();

    /** The pipes must exist. */
    Pipes(Path directory) throws IOException {
        this.directory = directory;
        for (int turn = 0; turn < 2; turn++) {
            Path pipe = directory.resolve(turn + ".out");
            outputs.add(withoutWaiting(pipe.toFile(), () -> FileChannel.open(pipe)));
        }
    }

    /** Returns what a command prints. An interrupt or {@link #close} ends a read. */
    InputStream output(int turn) {
        FileChannel pipe = outputs.get(turn);
        // A channel's own stream would try to seek.
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                return pipe.read(ByteBuffer.wrap(bytes, offset, length));
            }
        };
    }

    FileOutputStream openInput(int turn) throws IOException {
        File pipe = directory.resolve(turn + ".in").toFile();
        return withoutWaiting(pipe, () -> new FileOutputStream(pipe));
    }

    /** Returns whether some process would get a part of the next command's input. */
    boolean isInputHeld(int turn) throws IOException {
        OutputStream pipe = openInput(turn);
        try (pipe) {
            pipe.write(0);
            return true;
        } catch (IOException noReader) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(outputs.toArray(new Closeable[0]));
    }

    /** Opening one end of a pipe waits for the other, unless it is open both ways. */
    @SuppressWarnings("try")
    private static <T> T withoutWaiting(File pipe, IOSupplier<T> opening) throws IOException {
        try (RandomAccessFile bothWays = new RandomAccessFile(pipe, "rw")) {
            return opening.get();
        }
    }
}
