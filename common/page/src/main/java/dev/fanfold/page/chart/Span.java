package dev.fanfold.page.chart;

import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.AttemptStatus;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** As much of an attempt as the charts need, so that a large job's attempts fit in memory together. */
record Span(
        int stage,
        int task,
        int version,
        AttemptState state,
        boolean retry,
        boolean backup,
        String worker,
        long startMillis,
        long endMillis,
        @Nullable Instant staleReportAt,
        long outputBytes) {

    private static final String NO_WORKER = "no worker";

    /** Returns whether an attempt has left the queue in a way that is worth a mark. */
    static boolean isDrawn(AttemptStatus attempt) {
        return attempt.worker() != null || !(attempt.state().live() || attempt.state() == AttemptState.CANCELLED);
    }

    static Span of(AttemptStatus attempt, Instant now) {
        long start = Objects.requireNonNullElse(attempt.startedAt(), attempt.queuedAt())
                .toEpochMilli();
        long end = Objects.requireNonNullElse(attempt.finishedAt(), now).toEpochMilli();
        return new Span(
                attempt.id().stage(),
                attempt.id().task(),
                attempt.id().version(),
                attempt.state(),
                attempt.retry(),
                attempt.backup(),
                Objects.requireNonNullElse(attempt.worker(), NO_WORKER).intern(),
                start,
                Math.max(start, end),
                attempt.staleReportAt(),
                attempt.outputBytes());
    }

    long millis() {
        return endMillis - startMillis;
    }
}
