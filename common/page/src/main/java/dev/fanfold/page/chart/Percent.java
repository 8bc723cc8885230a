package dev.fanfold.page.chart;

/** Percentages with two decimals, which is finer than a pixel. */
final class Percent {
    private Percent() {}

    static double of(long part, long whole) {
        return of((double) part, (double) whole);
    }

    static double of(double part, double whole) {
        return whole == 0 ? 0 : rounded(100 * part / whole);
    }

    static double rounded(double percent) {
        return Math.round(percent * 100) / 100.0;
    }
}
