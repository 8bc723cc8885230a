package dev.fanfold.worker;

import dev.fanfold.cluster.amqp.StorageNotice;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.served.WorkerStorage;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds out whether this worker reaches the coordinator's storage. One thread calls {@link #check}. */
final class StorageCheck {
    static final String NO_COORDINATOR = "It has not heard from a coordinator yet.";

    private static final Duration RECHECK = Duration.ofSeconds(2);

    private final Storage storage;
    private final @Nullable WorkerStorage routes;
    private final String workerId;
    private volatile @Nullable StorageNotice notice;
    private @Nullable StorageNotice checked;
    private long checkedAtNanos;
    private Optional<String> problem = Optional.of(NO_COORDINATOR);

    StorageCheck(Storage storage, String workerId) {
        this.routes = storage instanceof WorkerStorage routing ? routing : null;
        this.storage = routes == null ? storage : routes.served();
        this.workerId = workerId;
    }

    void hear(StorageNotice latest) {
        if (routes != null) {
            routes.learn(latest.root(), latest.marker());
        }
        notice = latest;
    }

    /** Returns why the worker must take no tasks, if it must not. */
    Optional<String> check() {
        StorageNotice current = notice;
        if (current != null && (!current.equals(checked) || System.nanoTime() - checkedAtNanos > RECHECK.toNanos())) {
            // A disk that fills up later must fail tasks with its own message, and not leave their jobs waiting.
            problem = probe(current, problem.isPresent() || !current.equals(checked));
            checked = current;
            checkedAtNanos = System.nanoTime();
        }
        return problem;
    }

    private Optional<String> probe(StorageNotice place, boolean alsoWrite) {
        String failing = "see";
        try {
            storage.readAll(place.marker());
            if (alsoWrite) {
                failing = "write to";
                URI probe = URI.create(place.marker() + "." + workerId);
                storage.writeAll(probe, new byte[0], false);
                storage.delete(probe);
            }
            return Optional.empty();
        } catch (IOException | RuntimeException e) {
            String reason = e instanceof IOException failure ? LocalFiles.reason(failure) : e.getMessage();
            return Optional.of(
                    "It cannot " + failing + " the coordinator's storage at " + Locations.display(place.root()) + " ("
                            + reason + ")."
                            + (routes != null
                                    ? ""
                                    : " Every worker needs that storage under the same name. Or set fanfold.worker.coordinator."));
        }
    }
}
