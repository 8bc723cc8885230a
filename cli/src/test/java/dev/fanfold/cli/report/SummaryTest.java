package dev.fanfold.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.scheduler.status.AttemptTotals;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SummaryTest {
    private static final Instant SUBMITTED = Instant.parse("2020-01-01T00:00:00Z");

    private static String status(JobState state, double progress) {
        JobStatus job = new JobStatus(
                "j",
                "sort",
                null,
                null,
                state,
                0,
                null,
                SUBMITTED,
                SUBMITTED.plusSeconds(25),
                state.ended() ? SUBMITTED.plusMillis(25_846) : null,
                progress,
                List.of(),
                1,
                1,
                Map.of(),
                new AttemptTotals(0, 0, 0, 0, 0, 0),
                List.of(),
                List.of(),
                0,
                null);
        return Summary.of(job, null, Summary.Detail.STAGES);
    }

    @Test
    void aStatusGivesWaitingAndRunningApart() {
        assertThat(status(JobState.CANCELLED, 0.5))
                .startsWith(
                        "sort was cancelled after 25.8 s.\n  Time: 25.8 s, of which 25 s waiting and 846 ms running.\n");
    }

    @Test
    void aRunningJobsStatusGivesItsTimeLeftOnceThereIsAPace() {
        assertThat(status(JobState.RUNNING, 0.5)).containsPattern("is running: 50% after .*, about .* left\\.");
        assertThat(status(JobState.RUNNING, 0)).doesNotContain("left");
    }
}
