package dev.fanfold.page.chart;

import dev.fanfold.runtime.Units;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.StageStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/** How evenly a stage's work fell on its finished tasks. A hot key shows in the time even if its result is one line. */
public record Skew(StageStatus stage, List<Measure> measures) {
    static final int MAX_COLUMNS = 64;

    /**
     * One quantity, task by task. Where tasks share a column it has the largest value, so that no outlier is lost.
     *
     * @param ratio of the largest value to the mean
     * @param meanY where the mean lies
     */
    public record Measure(
            String name,
            List<Column> columns,
            int largestTask,
            String largest,
            String mean,
            double ratio,
            double meanY) {}

    /** Returns nothing until two of the stage's tasks have finished. */
    static Optional<Skew> of(StageStatus stage, List<Span> spans) {
        Map<Integer, Span> winners = new TreeMap<>();
        for (Span span : spans) {
            if (span.stage() == stage.index() && span.state() == AttemptState.SUCCEEDED) {
                winners.merge(span.task(), span, (one, other) -> one.version() > other.version() ? one : other);
            }
        }
        if (winners.size() < 2) {
            return Optional.empty();
        }
        LongFunction<String> time = millis -> Units.duration(Duration.ofMillis(millis));
        return Optional.of(new Skew(
                stage,
                List.of(
                        measure("Time", stage, winners.values(), Span::millis, time),
                        measure("Output", stage, winners.values(), Span::outputBytes, Units::bytes))));
    }

    private static Measure measure(
            String name,
            StageStatus stage,
            Collection<Span> winners,
            ToLongFunction<Span> value,
            LongFunction<String> unit) {
        Span largest = winners.stream().max(Comparator.comparingLong(value)).orElseThrow();
        long highest = value.applyAsLong(largest);
        double mean = winners.stream().mapToLong(value).average().orElseThrow();
        int places = Math.min(MAX_COLUMNS, stage.tasks());
        Map<Integer, Span> tallest = new TreeMap<>();
        for (Span span : winners) {
            int place = (int) ((long) span.task() * places / stage.tasks());
            tallest.merge(
                    place, span, (one, other) -> value.applyAsLong(one) >= value.applyAsLong(other) ? one : other);
        }
        List<Column> columns = new ArrayList<>();
        tallest.forEach((place, span) -> {
            long amount = value.applyAsLong(span);
            columns.add(Column.at(
                    place,
                    places,
                    (double) amount,
                    (double) highest,
                    stage.index(),
                    "task " + span.task() + ": " + unit.apply(amount)));
        });
        return new Measure(
                name,
                columns,
                largest.task(),
                unit.apply(highest),
                unit.apply(Math.round(mean)),
                mean == 0 ? 1 : Math.round(highest / mean * 10) / 10.0,
                Percent.rounded(100 - Percent.of(mean, (double) highest)));
    }
}
