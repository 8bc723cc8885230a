package dev.fanfold.runtime;

import static java.util.Objects.requireNonNullElse;

import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A job's time from its submission to its end, or to now.
 *
 * @param waiting until its first task started
 * @param running from then on
 * @param left at its pace so far; null unless it is running and has come far enough to tell
 */
public record JobTimes(
        Duration waiting, Duration running, @Nullable Duration left) {
    /** Below this, the plan task and the start of the workers are most of the time. */
    private static final double LEAST_PROGRESS = 0.02;

    public static JobTimes of(JobStatus job, Instant now) {
        return of(job, job.progress(), now);
    }

    /** Takes a finer measure of the job's progress than its own, from 0 to 1. */
    public static JobTimes of(JobStatus job, double progress, Instant now) {
        Instant end = requireNonNullElse(job.finishedAt(), now);
        Instant start = requireNonNullElse(job.startedAt(), end);
        Duration running = Duration.between(start, end);
        Duration left = job.state() == JobState.RUNNING && progress >= LEAST_PROGRESS && progress < 1
                ? Duration.ofSeconds(Math.max(1, Math.round(running.toMillis() * (1 - progress) / progress / 1000)))
                : null;
        return new JobTimes(Duration.between(job.submittedAt(), start), running, left);
    }

    public Duration total() {
        return waiting.plus(running);
    }
}
