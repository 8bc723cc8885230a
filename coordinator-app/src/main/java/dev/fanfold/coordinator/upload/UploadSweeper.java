package dev.fanfold.coordinator.upload;

import dev.fanfold.cluster.watch.ProblemLog;
import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.coordinator.store.JpaStateStore;
import dev.fanfold.protocol.InputSpec;
import java.io.IOException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Deletes uploads between one and two hours after the last job that could read them has succeeded or been forgotten. */
@Component
class UploadSweeper {
    private final ProblemLog problems = new ProblemLog(LoggerFactory.getLogger(UploadSweeper.class));
    private final Uploads uploads;
    private final ActiveCoordinator active;

    UploadSweeper(Uploads uploads, ActiveCoordinator active) {
        this.uploads = uploads;
        this.active = active;
    }

    @Scheduled(initialDelay = 1, fixedDelay = 60, timeUnit = TimeUnit.MINUTES)
    void sweep() {
        if (active.find().isEmpty()) {
            return;
        }
        try {
            JpaStateStore store = active.store();
            Set<String> inUse = new HashSet<>();
            store.forEachRunnableSpec(spec -> {
                spec.jars().forEach(jar -> inUse.add(jar.sha256()));
                spec.files().forEach(file -> inUse.add(file.sha256()));
                spec.inputs().stream()
                        .map(InputSpec::location)
                        .filter(Objects::nonNull)
                        .map(Uploads::digestIn)
                        .forEach(inUse::add);
            });
            store.checkOwner();
            uploads.sweep(inUse);
        } catch (IOException | RuntimeException e) {
            problems.warn("Old uploads cannot be deleted", e);
        }
    }
}
