package dev.fanfold.page.chart;

import dev.fanfold.runtime.Units;
import dev.fanfold.scheduler.status.AttemptState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The bytes that tasks wrote each second. An attempt tells only its total, which is spread evenly over its time. */
public record Throughput(List<Column> columns, long peakBytesPerSecond) {
    static final int PLACES = 80;

    /** Charts spans that are in order of their starts. */
    static Throughput of(List<Span> spans, TimeScale scale) {
        double placeMillis = (double) scale.busyMillis() / PLACES;
        double[] bytes = new double[PLACES];
        int[] stages = new int[PLACES];
        for (Span span : spans) {
            if (span.state() != AttemptState.SUCCEEDED || span.stage() == 0) {
                continue;
            }
            double from = Math.min(scale.elapsed(span.startMillis()), scale.busyMillis() - 1) / placeMillis;
            double to = from + Math.max(1, span.millis()) / placeMillis;
            for (int place = (int) from; place < Math.min(to, PLACES); place++) {
                bytes[place] += span.outputBytes() * (Math.min(to, place + 1) - Math.max(from, place)) / (to - from);
                stages[place] = span.stage();
            }
        }
        double peak = Arrays.stream(bytes).max().orElseThrow();
        List<Column> columns = new ArrayList<>();
        for (int place = 0; place < PLACES; place++) {
            if (bytes[place] > 0) {
                String rate = Units.bytes(Math.round(bytes[place] * 1000 / placeMillis)) + "/s";
                columns.add(Column.at(place, PLACES, bytes[place], peak, stages[place], rate));
            }
        }
        return new Throughput(columns, Math.round(peak * 1000 / placeMillis));
    }
}
