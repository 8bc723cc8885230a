package dev.fanfold.scheduler.status;

import dev.fanfold.protocol.message.AttemptId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A worker that has been heard within one lease.
 *
 * @param running the attempts that its last heartbeat named
 * @param problem why it takes no new tasks, if it takes none
 */
public record WorkerStatus(
        String id,
        int slots,
        List<AttemptId> running,
        Instant firstSeen,
        Instant lastHeartbeat,
        @Nullable String problem) {}
