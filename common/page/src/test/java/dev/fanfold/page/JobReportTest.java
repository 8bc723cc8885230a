package dev.fanfold.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.page.chart.History;
import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.runtime.JobHistory;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.AttemptTotals;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobReportTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final JobSpec SPEC = new JobSpec(
            "wordcount",
            null,
            Map.of(),
            URI.create("file:///"),
            List.of(InputSpec.of("<b>in")),
            List.of(),
            List.of(),
            ReadOptions.DEFAULT,
            null,
            Parallelism.DEFAULT,
            Policy.DEFAULT);

    private static Document report(JobStatus job, List<AttemptStatus> attempts) throws IOException {
        return Jsoup.parse(JobReport.of(new JobHistory(job, SPEC, attempts, ""), START.plusSeconds(40)));
    }

    /** Returns a job that has waited for 25 seconds. */
    private static JobStatus job(JobState state, double progress, Map<String, Long> counters) {
        return new JobStatus(
                "j",
                "wordcount",
                null,
                null,
                state,
                0,
                null,
                START,
                state == JobState.QUEUED ? null : START.plusSeconds(25),
                state.ended() ? START.plusMillis(25_846) : null,
                progress,
                List.of(),
                1,
                1,
                counters,
                new AttemptTotals(0, 0, 0, 0, 0, 0),
                List.of(),
                List.of(),
                0,
                null);
    }

    @Test
    void itHasEveryChartAndRefersToNothingOutsideItself() throws IOException {
        History history = new History("j", START, 1200, 4)
                .runAll(3, 5)
                .add(2, 0, AttemptState.LOST, "<i>far", 900_000, 900_100, 0)
                .staleReport(900_200);

        Document page = report(history.status(JobState.SUCCEEDED, "<i>name"), history.attempts());

        assertThat(page.select("#timeline .row .bar.failed")).isNotEmpty();
        assertThat(page.select("#throughput .column")).isNotEmpty();
        assertThat(page.select("#skew h2").eachText()).containsExactly("Skew in map", "Skew in reduce");
        assertThat(page.select("#merged, #paused, #timeline use")).hasSize(3);
        assertThat(page.select("#irregular tbody tr")).hasSize(200);
        assertThat(page.select("#irregular .heading p").text())
                .isEqualTo("The first 200 of "
                        + history.attempts().stream()
                                .filter(AttemptStatus::irregular)
                                .count());
        assertThat(page.select("#counters tr").text()).isEqualTo("fanfold.input_bytes 1,048,576");
        assertThat(page.select("time").text()).isEqualTo("2026-01-01 00:00:00 UTC");
        assertThat(page.text()).contains("<i>name", "<i>far", "<b>in");
        assertThat(page.select("i, b, script, link, form, [src]")).isEmpty();
        assertThat(page.select("[href]").eachAttr("href")).containsOnly("#stale");
        assertThat(page.select("style").html())
                .contains(".plot > .row", "--page:")
                .doesNotContain("url(", "@import");
    }

    @ParameterizedTest
    @CsvSource({
        "SUCCEEDED, 1,    Time 25.8 s Waiting 25 s Running 846 ms",
        "QUEUED,    0,    Time 40 s Waiting 40 s Running 0 ms",
        "RUNNING,   0.01, Time 40 s Waiting 25 s Running 15 s",
        "RUNNING,   0.25, Time 40 s Waiting 25 s Running 15 s Time left about 45 s",
        "CANCELLED, 0.25, Time 25.8 s Waiting 25 s Running 846 ms"
    })
    void theTimeCountsFromSubmissionAndOnlyRunningSetsThePace(JobState state, double progress, String figures)
            throws IOException {
        assertThat(report(job(state, progress, Map.of()), List.of())
                        .select("#time, #waiting, #running, #left")
                        .text())
                .isEqualTo(figures);
    }

    @ParameterizedTest
    @CsvSource({"0, 0, ''", "2, 0, Skipped 2 damaged files", "1, 1500, 'Skipped 1 damaged file and 1,500 bad records'"})
    void whatWasSkippedStandsBesideTheState(long files, long records, String words) throws IOException {
        JobStatus job =
                job(JobState.SUCCEEDED, 1, Map.of(Counters.DAMAGED_FILES, files, Counters.BAD_RECORDS, records));

        assertThat(report(job, List.of()).select(".title .skips").text()).isEqualTo(words);
    }
}
