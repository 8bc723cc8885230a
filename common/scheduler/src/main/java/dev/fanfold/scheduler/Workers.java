package dev.fanfold.scheduler;

import dev.fanfold.protocol.message.Report;
import dev.fanfold.scheduler.status.WorkerStatus;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The workers that have been heard within one lease. None of this is stored. */
final class Workers {
    /** Longest silent first. */
    private final Map<String, Seen> byId = new LinkedHashMap<>();

    private int slots;

    private record Seen(Report.Heartbeat heartbeat, long first, long last) {
        int openSlots() {
            return heartbeat.problem() == null ? heartbeat.slots() : 0;
        }
    }

    void heard(Report.Heartbeat heartbeat, long now) {
        Seen before = remove(heartbeat.worker());
        Seen seen = new Seen(heartbeat, before == null ? now : before.first, now);
        byId.put(heartbeat.worker(), seen);
        slots += seen.openSlots();
    }

    void left(String worker) {
        remove(worker);
    }

    void forgetSilentSince(long millis) {
        while (!byId.isEmpty()) {
            Seen oldest = byId.values().iterator().next();
            if (oldest.last > millis) {
                return;
            }
            remove(oldest.heartbeat.worker());
        }
    }

    private @Nullable Seen remove(String worker) {
        Seen seen = byId.remove(worker);
        if (seen != null) {
            slots -= seen.openSlots();
        }
        return seen;
    }

    int count() {
        return byId.size();
    }

    int slots() {
        return slots;
    }

    int idleSlotsOf(@Nullable String worker) {
        Seen seen = byId.get(worker);
        return seen == null
                ? 0
                : Math.max(0, seen.openSlots() - seen.heartbeat.held().size());
    }

    List<WorkerStatus> statuses() {
        return byId.values().stream()
                .map(seen -> new WorkerStatus(
                        seen.heartbeat.worker(),
                        seen.heartbeat.slots(),
                        seen.heartbeat.held().stream().map(Report.Held::attempt).toList(),
                        Instant.ofEpochMilli(seen.first),
                        Instant.ofEpochMilli(seen.last),
                        seen.heartbeat.problem()))
                .sorted(Comparator.comparing(WorkerStatus::id))
                .toList();
    }
}
