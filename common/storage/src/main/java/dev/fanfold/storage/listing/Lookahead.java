package dev.fanfold.storage.listing;

import dev.fanfold.storage.Background;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;

/** Gives the contents of some directories in turn, while other threads list the next few. */
final class Lookahead {
    /** Listing is the kernel's work or waiting, so every core has a share in it. */
    static final int THREADS = Math.max(4, Math.min(32, Runtime.getRuntime().availableProcessors()));

    /** Each listing is held in memory, so only a few are made ahead. */
    private static final int DIRECTORIES = 2 * THREADS;

    /** After a directory with more entries, none is listed ahead, since its neighbours may be as large. */
    private static final int MAX_ENTRIES = 10_000;

    private final Storage storage;
    private final Executor helpers;
    private final Iterator<URI> waiting;
    private final Deque<FutureTask<Contents>> started = new ArrayDeque<>();
    private int reach = 1;

    /** A directory's entries, and the location of each, which costs too much to leave to the one thread that walks. */
    record Contents(List<Entry> entries, List<URI> locations) {
        static Contents of(URI directory, List<Entry> entries) {
            List<URI> locations = new ArrayList<>(entries.size());
            for (Entry entry : entries) {
                locations.add(Locations.child(directory, entry.segment()));
            }
            return new Contents(entries, locations);
        }
    }

    Lookahead(Storage storage, Executor helpers, List<URI> directories) {
        this.storage = storage;
        this.helpers = helpers;
        this.waiting = directories.iterator();
    }

    /** Returns the next directory's contents, or throws what listing that one threw. */
    Contents next() throws IOException {
        while (started.size() < reach && waiting.hasNext()) {
            URI directory = waiting.next();
            FutureTask<Contents> listing = new FutureTask<>(() -> Contents.of(directory, storage.list(directory)));
            if (!started.isEmpty()) {
                helpers.execute(listing);
            }
            started.add(listing);
        }
        FutureTask<Contents> first = started.remove();
        // This does nothing if a helper has begun it.
        first.run();
        Contents contents = Background.await(first);
        reach = contents.entries().size() > MAX_ENTRIES ? 1 : DIRECTORIES;
        return contents;
    }
}
