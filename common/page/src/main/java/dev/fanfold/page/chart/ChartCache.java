package dev.fanfold.page.chart;

import dev.fanfold.scheduler.status.JobStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the cost of charts away from both the page and the cluster. They are drawn in the background, once for all
 * viewers. A page waits a moment for them and otherwise shows the previous ones. Charts that took long to draw are
 * kept for long, so that watching a job takes a bounded share of one thread however large the job is.
 */
public final class ChartCache {
    private static final int MAX_JOBS = 32;
    /** How many times as long as they took to draw a live job's charts are kept. */
    private static final int REST_FACTOR = 10;
    /** An ended job's charts change only when a stale report arrives. */
    private static final Duration ENDED_REST = Duration.ofSeconds(30);

    private final Map<String, Entry> entries = new LinkedHashMap<>(MAX_JOBS, 0.75f, true);
    private final AttemptSource source;
    private final Executor background;
    private final InstantSource clock;
    private final Duration patience;

    /**
     * What there is to show.
     *
     * @param charts null if no attempt has started, or the first drawing is not done
     * @param pending whether newer charts are being drawn
     */
    public record View(@Nullable JobCharts charts, boolean pending) {}

    private record Drawing(
            @Nullable JobCharts charts, @Nullable Instant jobFinishedAt, Instant expiry) {
        /** Returns false if the job has ended or been retried since. */
        boolean isOf(JobStatus job) {
            return Objects.equals(jobFinishedAt, job.finishedAt());
        }
    }

    private record Entry(@Nullable JobCharts previous, CompletableFuture<Drawing> latest) {}

    public ChartCache(AttemptSource source, Executor background, InstantSource clock, Duration patience) {
        this.source = source;
        this.background = background;
        this.clock = clock;
        this.patience = patience;
    }

    /** Returns a job's charts. What a drawing threw is thrown here once, and the next call starts another. */
    public View view(JobStatus job) {
        Entry entry = current(job);
        try {
            Drawing drawing = entry.latest()
                    .copy()
                    .completeOnTimeout(null, patience.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            return drawing == null ? new View(entry.previous(), true) : new View(drawing.charts(), !drawing.isOf(job));
        } catch (CompletionException e) {
            forget(job.id(), entry);
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private synchronized void forget(String jobId, Entry entry) {
        entries.remove(jobId, entry);
    }

    private synchronized Entry current(JobStatus job) {
        Entry entry = entries.get(job.id());
        JobCharts previous = null;
        if (entry != null) {
            if (!entry.latest().isDone() || entry.latest().isCompletedExceptionally()) {
                return entry;
            }
            Drawing drawing = entry.latest().join();
            if (drawing.isOf(job) && clock.instant().isBefore(drawing.expiry())) {
                return entry;
            }
            previous = drawing.charts();
        }
        entry = new Entry(previous, CompletableFuture.supplyAsync(() -> draw(job), background));
        entries.put(job.id(), entry);
        if (entries.size() > MAX_JOBS) {
            entries.remove(entries.keySet().iterator().next());
        }
        return entry;
    }

    private Drawing draw(JobStatus job) {
        Instant start = clock.instant();
        JobCharts charts = JobCharts.of(job, source, start).orElse(null);
        Instant end = clock.instant();
        Instant expiry = end.plus(Duration.between(start, end).multipliedBy(REST_FACTOR));
        return new Drawing(charts, job.finishedAt(), job.state().ended() ? expiry.plus(ENDED_REST) : expiry);
    }
}
