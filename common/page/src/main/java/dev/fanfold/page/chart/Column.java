package dev.fanfold.page.chart;

/** A column that stands on a chart's base line, in a stage's colour. */
public record Column(double x, double width, double height, int stage, String title) {
    /** The share of its place that a column fills. */
    private static final double FILL = 0.84;

    /** Returns one of {@code places} columns that share a chart's width, and whose height is {@code highest}. */
    static Column at(int place, int places, double value, double highest, int stage, String title) {
        return new Column(
                Percent.of(place + (1 - FILL) / 2, places),
                Percent.of(FILL, places),
                Percent.of(value, highest),
                stage,
                title);
    }

    public double y() {
        return Percent.rounded(100 - height);
    }

    public String colour() {
        return Look.colourOf(stage);
    }
}
