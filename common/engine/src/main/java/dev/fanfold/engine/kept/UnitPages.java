package dev.fanfold.engine.kept;

import dev.fanfold.api.Text;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * Stores the entries of one task's units, each under its own name. Making a file costs a quarter as much as running a
 * small command, so on a local disk the entries that fit in a block share one file, and their names are links to it.
 * A page is its entries in a row, each after its length.
 */
final class UnitPages {
    private static final int PAGE_BYTES = 4096;

    private final Storage storage;
    private @Nullable URI open;
    private int openBytes;

    UnitPages(Storage storage) {
        this.storage = storage;
    }

    void put(URI name, KeptEntry entry) throws IOException {
        byte[] bytes = entry.toBytes();
        byte[] framed = ByteBuffer.allocate(Integer.BYTES + bytes.length)
                .putInt(bytes.length)
                .put(bytes)
                .array();
        URI page = open;
        // No entry may follow one that was written in part.
        open = null;
        if (page != null && openBytes + framed.length <= PAGE_BYTES) {
            Files.write(Locations.toPath(page), framed, StandardOpenOption.APPEND);
            if (storage.link(page, name, false)) {
                open = page;
                openBytes += framed.length;
                return;
            }
        }
        storage.writeAll(name, framed, false);
        open = storage.isRemote(name) ? null : name;
        openBytes = framed.length;
    }

    /** @throws IOException if the page is missing, or has no sound entry with that key */
    KeptEntry get(URI name, Text key) throws IOException {
        DataInputStream page = new DataInputStream(new ByteArrayInputStream(storage.readAll(name)));
        while (true) {
            KeptEntry entry = KeptEntry.parse(page.readNBytes(Math.max(0, page.readInt())));
            if (entry.proof().equals(key)) {
                return entry;
            }
        }
    }
}
