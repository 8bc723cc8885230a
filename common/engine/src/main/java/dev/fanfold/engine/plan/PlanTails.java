package dev.fanfold.engine.plan;

import dev.fanfold.storage.FetchedObject;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The ends of the remote plans that a worker has last used, so that its tasks need not each fetch them. A plan never
 * changes. Its end has the head and the index, and is all of most plans. Thread-safe.
 */
public final class PlanTails {
    private static final int MAX_PLANS = 8;
    private static final int TAIL_BYTES = 512 << 10;

    private final Map<URI, Tail> tails = new LinkedHashMap<>(MAX_PLANS, 1, true);

    @SuppressWarnings("ArrayRecordComponent")
    private record Tail(long size, byte[] bytes) {}

    ObjectReader open(Storage storage, URI plan) throws IOException {
        Tail tail = tailOf(storage, plan);
        try (FetchedObject object = new FetchedObject(() -> storage.openWritten(plan, tail.size()), 0)) {
            object.hold(tail.size() - tail.bytes().length, tail.bytes());
            return object.reader(tail.size());
        }
    }

    private Tail tailOf(Storage storage, URI plan) throws IOException {
        synchronized (tails) {
            Tail known = tails.get(plan);
            if (known != null) {
                return known;
            }
        }
        Tail tail;
        try (ObjectReader reader = storage.open(plan);
                InputStream in = reader.read(Math.max(0, reader.size() - TAIL_BYTES), reader.size())) {
            tail = new Tail(reader.size(), in.readAllBytes());
        }
        synchronized (tails) {
            tails.put(plan, tail);
            if (tails.size() > MAX_PLANS) {
                tails.remove(tails.keySet().iterator().next());
            }
        }
        return tail;
    }
}
