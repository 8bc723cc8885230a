package dev.fanfold.runtime.manifest;

import dev.fanfold.protocol.message.Manifest;
import java.io.IOException;
import java.net.URI;

/** Holds manifests. Implementations are thread-safe. */
public interface Manifests {
    /** Stores a manifest under a name that was never used. It need not be durable. */
    void write(URI name, Manifest manifest) throws IOException;

    Manifest read(URI name) throws IOException;
}
