package dev.fanfold.page.chart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class ChartCacheTest {
    private final History history = new History("job", Instant.EPOCH, 4, 2).runAll(1, 100);
    private final JobStatus running = history.status(JobState.RUNNING, null);
    private final Queue<Runnable> background = new ArrayDeque<>();
    private Instant now = history.at(5000);
    private final ChartCache cache = new ChartCache(this::read, background::add, () -> now, Duration.ZERO);
    private RuntimeException outage;

    /** Each of the three stages takes a second to read. */
    private List<AttemptStatus> read(String jobId, int stage, int fromTask, int toTask) {
        if (outage != null) {
            throw outage;
        }
        now = now.plusSeconds(1);
        return history.read(jobId, stage, fromTask, toTask);
    }

    private JobCharts drawn(JobStatus job) {
        cache.view(job);
        background.remove().run();
        return cache.view(job).charts();
    }

    @Test
    void viewersDoNotWaitForADrawingAndShareIt() {
        assertThat(cache.view(running)).isEqualTo(new ChartCache.View(null, true));
        assertThat(cache.view(running)).isEqualTo(new ChartCache.View(null, true));
        assertThat(background).hasSize(1);
    }

    @Test
    void slowChartsRestTenTimesAsLongAsTheyTookAndShowUntilTheNextAreDone() {
        JobCharts first = drawn(running);

        now = now.plusSeconds(29);
        assertThat(cache.view(running)).isEqualTo(new ChartCache.View(first, false));
        assertThat(background).isEmpty();

        now = now.plusSeconds(1);
        assertThat(cache.view(running)).isEqualTo(new ChartCache.View(first, true));
        background.remove().run();
        assertThat(cache.view(running).charts()).isNotNull().isNotSameAs(first);
    }

    @Test
    void aJobThatEndsIsDrawnAgainAtOnce() {
        JobCharts live = drawn(running);

        assertThat(drawn(history.status(JobState.SUCCEEDED, null))).isNotNull().isNotSameAs(live);
    }

    @Test
    void aFailureIsToldOnceAndThenTheDrawingIsTriedAgain() {
        outage = new IllegalStateException("the database is away");
        cache.view(running);
        background.remove().run();

        assertThatThrownBy(() -> cache.view(running)).isSameAs(outage);
        outage = null;
        assertThat(drawn(running)).isNotNull();
    }
}
