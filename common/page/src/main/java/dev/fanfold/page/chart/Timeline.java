package dev.fanfold.page.chart;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.fanfold.runtime.Units;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Attempts by worker. In a small job each attempt has a bar, and a worker has a lane for each slot that it used. In a
 * large one, attempts that look alike and lie close together share a bar, and those that went wrong or were repeated
 * get lanes of their own, so that a single one among thousands still shows.
 *
 * @param merged whether a bar may stand for several attempts
 */
public record Timeline(List<Row> rows, boolean merged) {
    static final int MAX_BARS = 1000;
    static final int MAX_ROWS = 40;
    private static final int FINEST_STEPS = 500;
    private static final double NARROWEST_BAR = 0.3;

    /**
     * One worker, or several if there are too many for a row each.
     *
     * @param staleReports where results came from attempts that had been given up
     */
    public record Row(String label, int attempts, int lanes, List<Bar> bars, List<Double> staleReports) {}

    /**
     * One attempt, or several that look alike.
     *
     * @param task null if the bar stands for several
     */
    public record Bar(
            double x,
            double width,
            int lane,
            Look look,
            String title,
            @Nullable Integer task) {}

    /** Lays out spans that are in order of their starts. */
    static Timeline of(List<Span> spans, TimeScale scale, IntFunction<String> stageNames) {
        Map<String, List<Span>> byRow = byRow(spans);
        boolean merged = spans.size() > MAX_BARS;
        long gapMillis = merged ? narrowestGapThatFits(byRow, scale) : 0;
        List<Row> rows = new ArrayList<>();
        byRow.forEach((label, own) -> {
            List<Group> groups = merged
                    ? merge(own, scale, gapMillis)
                    : own.stream().map(Group::new).toList();
            ToIntFunction<Group> lanes = merged ? lanesByKind(groups) : lanesBySlot();
            List<Bar> bars = groups.stream()
                    .map(group -> group.bar(scale, lanes.applyAsInt(group), stageNames))
                    .toList();
            int laneCount = 1 + bars.stream().mapToInt(Bar::lane).max().orElseThrow();
            rows.add(new Row(label, own.size(), laneCount, bars, staleReports(own, scale, merged)));
        });
        return new Timeline(rows, merged);
    }

    private static Map<String, List<Span>> byRow(List<Span> spans) {
        Map<String, List<Span>> byWorker = spans.stream().collect(groupingBy(Span::worker, TreeMap::new, toList()));
        List<String> workers = List.copyOf(byWorker.keySet());
        int perRow = (workers.size() + MAX_ROWS - 1) / MAX_ROWS;
        Map<String, List<Span>> rows = new LinkedHashMap<>();
        for (int from = 0; from < workers.size(); from += perRow) {
            List<String> sharing = workers.subList(from, Math.min(workers.size(), from + perRow));
            rows.put(
                    sharing.get(0) + (sharing.size() == 1 ? "" : " and " + (sharing.size() - 1) + " more"),
                    sharing.stream()
                            .flatMap(worker -> Objects.requireNonNull(byWorker.get(worker)).stream())
                            .sorted(Comparator.comparingLong(Span::startMillis))
                            .toList());
        }
        return rows;
    }

    private static long narrowestGapThatFits(Map<String, List<Span>> rows, TimeScale scale) {
        long gapMillis = scale.busyMillis() / FINEST_STEPS + 1;
        while (gapMillis < scale.busyMillis() && barCount(rows, scale, gapMillis) > MAX_BARS) {
            gapMillis *= 2;
        }
        return gapMillis;
    }

    private static int barCount(Map<String, List<Span>> rows, TimeScale scale, long gapMillis) {
        return rows.values().stream()
                .mapToInt(row -> merge(row, scale, gapMillis).size())
                .sum();
    }

    private static List<Group> merge(List<Span> spans, TimeScale scale, long gapMillis) {
        List<Group> groups = new ArrayList<>();
        Map<Look, Group> latest = new HashMap<>();
        for (Span span : spans) {
            Group group = latest.get(Look.of(span));
            if (group != null && scale.elapsed(span.startMillis()) - scale.elapsed(group.endMillis) <= gapMillis) {
                group.add(span);
            } else {
                group = new Group(span);
                latest.put(group.look, group);
                groups.add(group);
            }
        }
        return groups;
    }

    /** Gives each group, in order of their starts, the first lane that is free. */
    private static ToIntFunction<Group> lanesBySlot() {
        List<Long> busyUntil = new ArrayList<>();
        return group -> {
            for (int lane = 0; lane < busyUntil.size(); lane++) {
                if (busyUntil.get(lane) <= group.first.startMillis()) {
                    busyUntil.set(lane, group.endMillis);
                    return lane;
                }
            }
            busyUntil.add(group.endMillis);
            return busyUntil.size() - 1;
        };
    }

    private static ToIntFunction<Group> lanesByKind(List<Group> groups) {
        List<Look.Kind> kinds =
                groups.stream().map(Group::kind).distinct().sorted().toList();
        return group -> kinds.indexOf(group.kind());
    }

    private static List<Double> staleReports(List<Span> spans, TimeScale scale, boolean merged) {
        return spans.stream()
                .map(Span::staleReportAt)
                .filter(Objects::nonNull)
                .map(Instant::toEpochMilli)
                .map(millis -> merged ? Math.rint(scale.x(millis)) : scale.x(millis))
                .distinct()
                .toList();
    }

    /** The attempts under one bar. */
    private static final class Group {
        private final Span first;
        private final Look look;
        private long endMillis;
        private int count = 1;

        Group(Span first) {
            this.first = first;
            look = Look.of(first);
            endMillis = first.endMillis();
        }

        void add(Span span) {
            endMillis = Math.max(endMillis, span.endMillis());
            count++;
        }

        Look.Kind kind() {
            return look.kind();
        }

        Bar bar(TimeScale scale, int lane, IntFunction<String> stageNames) {
            double x = Math.min(scale.x(first.startMillis()), 100 - NARROWEST_BAR);
            double width = Percent.rounded(Math.max(NARROWEST_BAR, scale.x(endMillis) - x));
            return new Bar(
                    x, width, lane, look, title(stageNames.apply(first.stage())), count == 1 ? first.task() : null);
        }

        private String title(String stage) {
            if (count > 1) {
                return stage + ": " + Units.count(count, "attempt") + ", " + look.describe();
            }
            String reason = first.backup() ? "backup, " : first.retry() ? "retry, " : "";
            return stage + ", task " + first.task() + ", version " + first.version() + ": " + reason
                    + first.state().name().toLowerCase(Locale.ROOT) + ", "
                    + Units.duration(Duration.ofMillis(first.millis()));
        }
    }
}
