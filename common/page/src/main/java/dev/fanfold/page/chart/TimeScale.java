package dev.fanfold.page.chart;

import dev.fanfold.runtime.Units;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The time axis. It leaves out long pauses, or a job that was retried the next day would be two hairlines. */
public final class TimeScale {
    private static final long LONGEST_PAUSE_MILLIS = 60_000;
    private static final int MAX_TICKS = 6;
    private static final long[] TICK_STEPS_MILLIS = {
        1,
        2,
        5,
        10,
        20,
        50,
        100,
        200,
        500,
        1000,
        2000,
        5000,
        10_000,
        15_000,
        30_000,
        60_000,
        120_000,
        300_000,
        600_000,
        900_000,
        1_800_000,
        3_600_000,
        7_200_000,
        21_600_000,
        43_200_000,
        86_400_000
    };

    /** From the start of each busy stretch to the busy time before it. */
    private final NavigableMap<Long, Long> stretches = new TreeMap<>();

    private final long busyMillis;
    private final long pausedMillis;

    /** A labelled place on the axis. */
    public record Tick(double x, String label) {}

    private record Interval(long start, long end) {}

    /** Covers some spans, of which there is at least one, and their stale reports. */
    TimeScale(List<Span> spans) {
        List<Interval> intervals = new ArrayList<>();
        for (Span span : spans) {
            intervals.add(new Interval(span.startMillis(), span.endMillis()));
            Instant stale = span.staleReportAt();
            if (stale != null) {
                intervals.add(new Interval(stale.toEpochMilli(), stale.toEpochMilli()));
            }
        }
        intervals.sort(Comparator.comparingLong(Interval::start));
        long first = intervals.get(0).start();
        long reached = first;
        stretches.put(first, 0L);
        for (Interval interval : intervals) {
            if (interval.start() - reached > LONGEST_PAUSE_MILLIS) {
                stretches.put(interval.start(), elapsed(reached));
            }
            reached = Math.max(reached, interval.end());
        }
        busyMillis = Math.max(1, elapsed(reached));
        pausedMillis = reached - first - elapsed(reached);
    }

    /** Returns the busy time before a moment that the scale covers. */
    long elapsed(long epochMillis) {
        Map.Entry<Long, Long> stretch = stretches.floorEntry(epochMillis);
        return stretch.getValue() + epochMillis - stretch.getKey();
    }

    long busyMillis() {
        return busyMillis;
    }

    double x(long epochMillis) {
        return Percent.of(elapsed(epochMillis), busyMillis);
    }

    public List<Tick> ticks() {
        long step = stepMillis();
        List<Tick> ticks = new ArrayList<>();
        // A label starts at its tick, so one near the right edge would not fit.
        for (long at = 0; at < busyMillis * 0.9; at += step) {
            ticks.add(new Tick(Percent.of(at, busyMillis), at == 0 ? "0" : Units.duration(Duration.ofMillis(at))));
        }
        return ticks;
    }

    private long stepMillis() {
        for (long step : TICK_STEPS_MILLIS) {
            if (step * MAX_TICKS >= busyMillis) {
                return step;
            }
        }
        return Duration.ofDays(Duration.ofMillis(busyMillis / MAX_TICKS).toDays() + 1)
                .toMillis();
    }

    /** Returns the places at which a pause was left out. */
    public List<Double> pauses() {
        return stretches.keySet().stream().skip(1).map(this::x).distinct().toList();
    }

    public Duration paused() {
        return Duration.ofMillis(pausedMillis);
    }
}
