package dev.fanfold.page.chart;

import static dev.fanfold.scheduler.status.AttemptState.CANCELLED;
import static dev.fanfold.scheduler.status.AttemptState.FAILED;
import static dev.fanfold.scheduler.status.AttemptState.LOST;
import static dev.fanfold.scheduler.status.AttemptState.QUEUED;
import static dev.fanfold.scheduler.status.AttemptState.RUNNING;
import static dev.fanfold.scheduler.status.AttemptState.SUCCEEDED;
import static dev.fanfold.scheduler.status.AttemptState.SUPERSEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fanfold.page.chart.Timeline.Bar;
import dev.fanfold.page.chart.Timeline.Row;
import dev.fanfold.scheduler.status.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobChartsTest {
    private static History history(int maps, int reduces) {
        return new History("job", Instant.EPOCH, maps, reduces);
    }

    private static JobCharts charts(History history) {
        return JobCharts.of(history.status(JobState.RUNNING, null), history, history.at(1000))
                .orElseThrow();
    }

    private static List<Bar> bars(JobCharts charts) {
        return charts.timeline().rows().stream()
                .flatMap(row -> row.bars().stream())
                .toList();
    }

    @Test
    void attemptsThatOverlapOnOneWorkerGetALaneEach() {
        History history = history(3, 1)
                .add(1, 0, SUCCEEDED, "a", 0, 400, 1)
                .add(1, 1, SUCCEEDED, "a", 100, 600, 1)
                .add(1, 2, RUNNING, "a", 400, 0, 0);

        assertThat(bars(charts(history)))
                .extracting(Bar::task, Bar::x, Bar::width, Bar::lane)
                .containsExactly(tuple(0, 0.0, 40.0, 0), tuple(1, 10.0, 50.0, 1), tuple(2, 40.0, 60.0, 0));
    }

    @Test
    void showsRetriesBackupsAndStaleReports() {
        History history = history(1, 1)
                .add(1, 0, LOST, "a", 0, 200, 0)
                .staleReport(900)
                .add(1, 0, SUCCEEDED, "b", 200, 500, 1)
                .add(2, 0, SUPERSEDED, "b", 500, 1000, 0)
                .backup(2, 0, "c", 800, 1000, 1);

        JobCharts charts = charts(history);

        assertThat(charts.timeline().rows())
                .extracting(Row::label, Row::staleReports)
                .containsExactly(tuple("a", List.of(90.0)), tuple("b", List.of()), tuple("c", List.of()));
        assertThat(bars(charts))
                .extracting(bar -> bar.look().classes())
                .containsExactly(
                        "stage-1 lost first",
                        "stage-1 succeeded retry",
                        "stage-2 stopped first",
                        "stage-2 succeeded backup");
        assertThat(charts.irregularCount()).isEqualTo(4);
    }

    @Test
    void attemptsThatNeverLeftTheQueueAreNotDrawn() {
        History history = history(2, 1).add(1, 0, QUEUED, null, 0, 0, 0).add(1, 1, CANCELLED, null, 0, 5, 0);

        assertThat(JobCharts.of(history.status(JobState.RUNNING, null), history, history.at(10)))
                .isEmpty();
    }

    @Test
    void anAttemptThatTookNoTimeIsStillSeen() {
        JobCharts charts = charts(history(1, 1).add(1, 0, SUCCEEDED, "a", 5, 5, 10));

        assertThat(bars(charts))
                .singleElement()
                .satisfies(bar -> assertThat(bar.width()).isPositive());
        assertThat(charts.throughput().peakBytesPerSecond()).isEqualTo(10_000);
    }

    @Test
    void leavesOutTheDayBeforeARetry() {
        long day = Duration.ofDays(1).toMillis();
        JobCharts charts = charts(
                history(1, 1).add(1, 0, FAILED, "a", 0, 1000, 0).add(1, 0, SUCCEEDED, "a", day + 1000, day + 4000, 1));

        assertThat(bars(charts)).extracting(Bar::x, Bar::width).containsExactly(tuple(0.0, 25.0), tuple(25.0, 75.0));
        assertThat(charts.scale().pauses()).containsExactly(25.0);
        assertThat(charts.scale().paused()).isEqualTo(Duration.ofDays(1));
        assertThat(charts.scale().ticks()).extracting(TimeScale.Tick::label).containsExactly("0", "1 s", "2 s", "3 s");
    }

    @Test
    void oneLostAttemptAmongThousandsHasABarInALaneOfItsOwn() {
        History history =
                history(20_000, 100).runAll(5, Integer.MAX_VALUE).add(1, 12_345, LOST, "worker-2", 9000, 9100, 0);

        JobCharts charts = charts(history);

        assertThat(charts.timeline().merged()).isTrue();
        assertThat(bars(charts))
                .filteredOn(bar -> bar.lane() > 0)
                .extracting(Bar::task)
                .containsExactly(12_345);
    }

    @Test
    void theShapesOfAHugeJobAreFewAndAccountForEveryAttempt() {
        History history = history(100_000, 1000).runAll(500, 50);

        JobCharts charts = charts(history);

        assertThat(charts.timeline().rows()).hasSizeLessThanOrEqualTo(Timeline.MAX_ROWS);
        assertThat(charts.timeline().rows().stream().mapToInt(Row::attempts).sum())
                .isEqualTo(history.attempts().size());
        assertThat(bars(charts))
                .hasSizeLessThanOrEqualTo(Timeline.MAX_BARS)
                .allSatisfy(bar -> assertThat(bar.x() + bar.width()).isBetween(0.0, 100.01));
        assertThat(charts.throughput().columns()).hasSizeLessThanOrEqualTo(Throughput.PLACES);
        assertThat(charts.skews().get(0).measures().get(0).columns()).hasSize(Skew.MAX_COLUMNS);
    }

    @Test
    void throughputAddsUpTheAttemptsThatRanTogether() {
        History history = history(3, 1)
                .add(1, 0, SUCCEEDED, "a", 0, 8000, 8000)
                .add(1, 1, SUCCEEDED, "b", 4000, 8000, 12_000)
                .add(1, 2, FAILED, "c", 0, 8000, 99_000);

        Throughput throughput = charts(history).throughput();

        assertThat(throughput.peakBytesPerSecond()).isEqualTo(4000);
        assertThat(throughput.columns().subList(0, 40))
                .extracting(Column::height)
                .containsOnly(25.0);
        assertThat(throughput.columns().subList(40, 80))
                .extracting(Column::height)
                .containsOnly(100.0);
    }

    @Test
    void skewKeepsTheOneHotPartitionAmongMany() {
        History history = history(1, 1000);
        for (int task = 0; task < 1000; task++) {
            history.add(2, task, SUCCEEDED, "a", 0, task == 501 ? 1001 : 1, 64);
        }

        List<Skew.Measure> measures = charts(history).skews().get(0).measures();

        assertThat(measures)
                .extracting(Skew.Measure::name, Skew.Measure::ratio)
                .containsExactly(tuple("Time", 500.5), tuple("Output", 1.0));
        assertThat(measures.get(0).columns())
                .filteredOn(column -> column.height() == 100)
                .extracting(Column::title)
                .containsExactly("task 501: 1 s");
    }

    @Test
    void skewCountsOnlyTheLatestOutputOfARecomputedTask() {
        History history = history(2, 1)
                .add(1, 0, SUCCEEDED, "a", 0, 10, 900)
                .add(1, 1, SUCCEEDED, "a", 0, 10, 100)
                .add(1, 0, SUCCEEDED, "a", 20, 30, 300);

        assertThat(charts(history).skews().get(0).measures().get(1).ratio()).isEqualTo(1.5);
    }
}
