package dev.fanfold.storage;

import java.io.IOException;
import java.io.OutputStream;

/** A stream to an object that appears, whole, on {@link #commit}. Closing it before that discards it. */
public abstract class ObjectWriter extends OutputStream {
    public abstract void commit() throws IOException;

    @Override
    public abstract void write(byte[] bytes, int offset, int length) throws IOException;

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }
}
