package dev.fanfold.runtime.manifest;

import dev.fanfold.protocol.message.Manifest;
import java.io.IOException;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The manifests of a local run, which never leave the process. */
public final class InMemoryManifests implements Manifests {
    private final Map<URI, Manifest> manifests = new ConcurrentHashMap<>();

    @Override
    public void write(URI name, Manifest manifest) {
        manifests.put(name, manifest);
    }

    @Override
    public Manifest read(URI name) throws IOException {
        Manifest manifest = manifests.get(name);
        if (manifest == null) {
            throw new NoSuchFileException(name.toString());
        }
        return manifest;
    }
}
