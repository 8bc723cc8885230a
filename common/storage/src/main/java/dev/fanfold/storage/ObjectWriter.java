package dev.fanfold.storage;

import java.io.IOException;
import java.io.OutputStream;

/** An unbuffered stream to an object that appears, whole, on {@link #commit}. Closing it before that discards it. */
public abstract class ObjectWriter extends OutputStream {
    public abstract void commit() throws IOException;
}
