package dev.fanfold.cli.command;

import java.io.IOException;
import java.io.OutputStream;

/** Standard output, whose failures are told apart from those of whatever is being copied to it. */
public final class StandardOutput extends OutputStream {
    /** The reader has gone, as {@code head} does once it has enough. That is no error. */
    public static final class ClosedException extends RuntimeException {
        ClosedException(IOException cause) {
            super(cause);
        }
    }

    private final OutputStream out;

    public StandardOutput(OutputStream out) {
        this.out = out;
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        try {
            out.write(bytes, offset, length);
        } catch (IOException e) {
            // The JDK gives no error number, but the launcher fixes the language of the text.
            if ("Broken pipe".equals(e.getMessage())) {
                throw new ClosedException(e);
            }
            throw new CommandException(
                    ExitStatus.FAILURE, "Cannot write to standard output: " + e.getMessage() + ".", e);
        }
    }
}
