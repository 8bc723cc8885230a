package dev.fanfold.jobs.command;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CancellationException;

/**
 * The pipe to a command. A command may stop reading and still succeed, so a broken pipe only drops what is written. The
 * writer then reads on to the end of its input, and finds any damage there.
 */
final class StandardInput extends OutputStream {
    private final OutputStream pipe;
    private boolean broken;
    private volatile boolean abandoned;

    StandardInput(OutputStream pipe) {
        this.pipe = pipe;
    }

    /** Makes the next write throw, from any thread. */
    void abandon() {
        abandoned = true;
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        if (abandoned) {
            throw new CancellationException("The command has ended.");
        }
        try {
            if (!broken) {
                pipe.write(bytes, offset, length);
                pipe.flush();
            }
        } catch (IOException e) {
            broken = true;
        }
    }

    @Override
    public void close() {
        try {
            pipe.close();
        } catch (IOException e) {
            broken = true;
        }
    }
}
