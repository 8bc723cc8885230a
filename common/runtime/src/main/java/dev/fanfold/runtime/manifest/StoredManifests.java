package dev.fanfold.runtime.manifest;

import dev.fanfold.protocol.message.Manifest;
import dev.fanfold.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** Manifests in shared storage: a gzip member, whose CRC finds damage, of one byte for the format and then JSON. */
public final class StoredManifests implements Manifests {
    private static final int FORMAT = 1;
    private static final int CACHED = 16;

    private final JsonMapper json = new JsonMapper();
    private final Storage storage;

    /** Least recently used first. */
    private final Map<URI, Cached> cache = new LinkedHashMap<>(CACHED, 0.75f, true);

    public StoredManifests(Storage storage) {
        this.storage = storage;
    }

    @Override
    public void write(URI name, Manifest manifest) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            out.write(FORMAT);
            out.write(json.writeValueAsBytes(manifest));
        }
        storage.writeAll(name, bytes.toByteArray(), false);
    }

    @Override
    public Manifest read(URI name) throws IOException {
        Cached cached;
        synchronized (cache) {
            cached = cache.computeIfAbsent(name, Cached::new);
            if (cache.size() > CACHED) {
                cache.remove(cache.keySet().iterator().next());
            }
        }
        return cached.get();
    }

    /** Lets the slots that start a stage together read its manifest once. */
    private final class Cached {
        private final URI name;
        private @Nullable Manifest manifest;

        Cached(URI name) {
            this.name = name;
        }

        synchronized Manifest get() throws IOException {
            if (manifest == null) {
                manifest = parse(storage.readAll(name));
            }
            return manifest;
        }
    }

    private Manifest parse(byte[] stored) throws IOException {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(stored))) {
            int format = in.read();
            byte[] content = in.readAllBytes();
            if (format != FORMAT) {
                throw new IOException("It has format " + format + ", and this release reads format " + FORMAT);
            }
            return json.readValue(content, Manifest.class);
        } catch (JacksonException e) {
            throw new IOException(e.getOriginalMessage(), e);
        }
    }
}
