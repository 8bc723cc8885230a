package dev.fanfold.storage.listing;

import dev.fanfold.storage.Background;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;

/** Gives the contents of some directories in turn, while other threads list the next few. */
final class Lookahead {
    /** Listing is mostly waiting, so neighbours are listed at once. Each listing is held in memory, so only a few. */
    static final int DIRECTORIES = 8;

    /** After a directory with more entries, none is listed ahead, since its neighbours may be as large. */
    private static final int MAX_ENTRIES = 10_000;

    private final Storage storage;
    private final Executor helpers;
    private final Iterator<URI> waiting;
    private final Deque<FutureTask<List<Entry>>> started = new ArrayDeque<>();
    private int reach = 1;

    Lookahead(Storage storage, Executor helpers, List<URI> directories) {
        this.storage = storage;
        this.helpers = helpers;
        this.waiting = directories.iterator();
    }

    /** Returns the next directory's entries, or throws what listing that one threw. */
    List<Entry> next() throws IOException {
        while (started.size() < reach && waiting.hasNext()) {
            URI directory = waiting.next();
            FutureTask<List<Entry>> listing = new FutureTask<>(() -> storage.list(directory));
            if (!started.isEmpty()) {
                helpers.execute(listing);
            }
            started.add(listing);
        }
        FutureTask<List<Entry>> first = started.remove();
        // This does nothing if a helper has begun it.
        first.run();
        List<Entry> entries = Background.await(first);
        reach = entries.size() > MAX_ENTRIES ? 1 : DIRECTORIES;
        return entries;
    }
}
