package dev.fanfold.coordinator.leader;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.cluster.amqp.Broker;
import dev.fanfold.cluster.amqp.Envelope;
import dev.fanfold.cluster.amqp.StorageNotice;
import dev.fanfold.coordinator.CoordinatorProperties;
import dev.fanfold.coordinator.store.Database;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import jakarta.annotation.PostConstruct;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Keeps the shared storage private and the cluster's marker in it, and tells the workers where to look for that. */
@Component
public class StorageBeacon {
    private static final Logger log = LoggerFactory.getLogger(StorageBeacon.class);
    private static final byte[] MARKER_TEXT =
            "A worker that can read this file shares its coordinator's storage.\n".getBytes(UTF_8);

    private final Storage storage;
    private final Broker broker;
    private final ActiveCoordinator active;
    private final StorageNotice notice;
    private final Set<Path> warnedAbout = ConcurrentHashMap.newKeySet();
    private volatile @Nullable String problem;

    StorageBeacon(
            Storage storage,
            Broker broker,
            ActiveCoordinator active,
            Database database,
            CoordinatorProperties properties) {
        this.storage = storage;
        this.broker = broker;
        this.active = active;
        URI root = properties.storageRoot();
        notice = new StorageNotice(root, Locations.child(root, "cluster/" + database.clusterId()));
    }

    public URI marker() {
        return notice.marker();
    }

    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    @PostConstruct
    @Scheduled(initialDelay = 5000, fixedDelay = 5000)
    void keepMarker() {
        try {
            if (Locations.isFile(notice.root())) {
                for (Path open : StorageDirectory.close(Locations.toPath(notice.root()))) {
                    if (warnedAbout.add(open)) {
                        log.warn("Other users can read jobs' data in {}. Its owner should run chmod o= on it.", open);
                    }
                }
            }
            if (storage.stat(notice.marker()).isEmpty()) {
                storage.writeAll(notice.marker(), MARKER_TEXT, true);
            }
            problem = null;
        } catch (IOException e) {
            String found = "The shared storage at " + Locations.display(notice.root()) + " cannot be used: "
                    + LocalFiles.reason(e);
            if (!found.equals(problem)) {
                log.warn("{}. Check fanfold.storage.", found);
            }
            problem = found;
        }
    }

    @Scheduled(fixedDelay = 500)
    void announce() {
        try {
            if (active.find().isPresent()) {
                broker.send(Envelope.broadcast(notice));
            }
        } catch (IOException e) {
            log.debug("The storage notice was not sent.", e);
        }
    }
}
