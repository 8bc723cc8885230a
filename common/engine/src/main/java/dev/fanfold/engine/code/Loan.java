package dev.fanfold.engine.code;

import java.io.Closeable;
import java.io.IOException;

/** One use of a cached value, which closing it ends. */
public record Loan<V>(V value, Closeable release) implements Closeable {
    @Override
    public void close() throws IOException {
        release.close();
    }
}
