package dev.fanfold.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;

/** An open object. Streams from one reader may be read at once, each by one thread. */
public interface ObjectReader extends Closeable {
    /** Returns the size when the object was opened. */
    long size();

    /** Returns what changes when the object is replaced, but not when a file only grows. */
    String identity();

    /** Returns the bytes from {@code from} up to {@code to} or the object's end, unbuffered. */
    InputStream read(long from, long to) throws IOException;
}
