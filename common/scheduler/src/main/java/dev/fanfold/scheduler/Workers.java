package dev.fanfold.scheduler;

import dev.fanfold.protocol.message.Report;
import dev.fanfold.scheduler.status.KnownWorker;
import dev.fanfold.scheduler.status.KnownWorker.Presence;
import dev.fanfold.scheduler.status.WorkerStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The workers that have been heard within one lease, and the latest to have gone. None of this is stored. */
final class Workers {
    static final int MAX_GONE = 100;
    static final long LOST_SHOWN_MILLIS = Duration.ofDays(1).toMillis();
    private static final long SILENT_MILLIS = 3000;

    /** Longest silent first. */
    private final Map<String, Seen> byId = new LinkedHashMap<>();

    private final Map<String, Lost> lost = new LinkedHashMap<>();
    /** A worker's last heartbeat may arrive after its goodbye, and must not bring it back to be lost. */
    private final Set<String> left = new LinkedHashSet<>();

    private int slots;

    private record Lost(Seen seen, long at) {}

    private record Seen(Report.Heartbeat heartbeat, long first, long last) {
        int openSlots() {
            return heartbeat.problem() == null ? heartbeat.slots() : 0;
        }

        WorkerStatus status() {
            return new WorkerStatus(
                    heartbeat.worker(),
                    heartbeat.slots(),
                    heartbeat.held().stream().map(Report.Held::attempt).toList(),
                    Instant.ofEpochMilli(first),
                    Instant.ofEpochMilli(last),
                    heartbeat.problem());
        }
    }

    void heard(Report.Heartbeat heartbeat, long now) {
        if (left.contains(heartbeat.worker())) {
            return;
        }
        Lost found = lost.remove(heartbeat.worker());
        Seen before = found == null ? remove(heartbeat.worker()) : found.seen;
        Seen seen = new Seen(heartbeat, before == null ? now : before.first, now);
        byId.put(heartbeat.worker(), seen);
        slots += seen.openSlots();
    }

    void left(String worker) {
        remove(worker);
        lost.remove(worker);
        left.add(worker);
        bound(left);
    }

    void loseSilentSince(long millis, long now) {
        while (!byId.isEmpty()) {
            Seen oldest = byId.values().iterator().next();
            if (oldest.last > millis) {
                return;
            }
            remove(oldest.heartbeat.worker());
            lost.put(oldest.heartbeat.worker(), new Lost(oldest, now));
            bound(lost.keySet());
        }
    }

    private static void bound(Set<String> oldestFirst) {
        if (oldestFirst.size() > MAX_GONE) {
            oldestFirst.remove(oldestFirst.iterator().next());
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
                .map(Seen::status)
                .sorted(Comparator.comparing(WorkerStatus::id))
                .toList();
    }

    List<KnownWorker> known(long now) {
        return Stream.concat(
                        byId.values().stream()
                                .map(seen -> new KnownWorker(
                                        seen.status(),
                                        now - seen.last < SILENT_MILLIS ? Presence.HEARD : Presence.SILENT,
                                        null)),
                        lost.values().stream()
                                .filter(one -> now - one.at < LOST_SHOWN_MILLIS)
                                .map(one -> new KnownWorker(
                                        one.seen.status(), Presence.LOST, Instant.ofEpochMilli(one.at))))
                .toList();
    }
}
