package dev.fanfold.page.chart;

import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.StageStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * All that a job's page shows of its attempts.
 *
 * @param irregular the first few attempts that a run without faults would not have
 * @param irregularCount how many of those there are in all
 */
public record JobCharts(
        TimeScale scale,
        Timeline timeline,
        Throughput throughput,
        List<Skew> skews,
        List<AttemptStatus> irregular,
        int irregularCount) {

    private static final int TASKS_PER_READ = 2000;
    private static final int USUAL_IRREGULAR = 10;

    /** Reads all of a job's attempts. Returns nothing if none has started. */
    public static Optional<JobCharts> of(JobStatus job, AttemptSource source, Instant now) {
        return of(job, source, now, USUAL_IRREGULAR);
    }

    public static Optional<JobCharts> of(JobStatus job, AttemptSource source, Instant now, int maxIrregular) {
        List<Span> spans = new ArrayList<>();
        List<AttemptStatus> irregular = new ArrayList<>();
        int irregularCount = 0;
        for (StageStatus stage : job.stages()) {
            for (int from = 0; from < stage.tasks(); from += TASKS_PER_READ) {
                int to = Math.min(stage.tasks(), from + TASKS_PER_READ);
                for (AttemptStatus attempt : source.read(job.id(), stage.index(), from, to)) {
                    if (Span.isDrawn(attempt)) {
                        spans.add(Span.of(attempt, now));
                    }
                    if (attempt.irregular() && ++irregularCount <= maxIrregular) {
                        irregular.add(attempt);
                    }
                }
            }
        }
        if (spans.isEmpty()) {
            return Optional.empty();
        }
        spans.sort(Comparator.comparingLong(Span::startMillis));
        TimeScale scale = new TimeScale(spans);
        return Optional.of(new JobCharts(
                scale,
                Timeline.of(spans, scale, stage -> job.stages().get(stage).name()),
                Throughput.of(spans, scale),
                job.stages().stream()
                        .flatMap(stage -> Skew.of(stage, spans).stream())
                        .toList(),
                irregular,
                irregularCount));
    }
}
