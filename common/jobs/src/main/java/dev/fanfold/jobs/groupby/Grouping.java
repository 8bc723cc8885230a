package dev.fanfold.jobs.groupby;

import dev.fanfold.api.Table;
import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.jobs.groupby.Measure.Kind;
import dev.fanfold.jobs.rows.ReadingOptions;
import dev.fanfold.jobs.rows.RowOptions;
import dev.fanfold.table.plan.OutputChoice;
import dev.fanfold.table.query.Query;
import dev.fanfold.table.write.OutputFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** The job's options, checked, and the columns that they need from each row. */
final class Grouping {
    static final int MAX_MEASURES = 1000;

    private final List<String> by;
    private final List<Measure> measures = new ArrayList<>();
    private final List<String> summed = new ArrayList<>();
    private final List<Measure> extremes = new ArrayList<>();
    private final List<String> distinct = new ArrayList<>();
    private final List<Percentile> percentiles = new ArrayList<>();
    private final List<String> ranked = new ArrayList<>();
    private final Query query;
    private final OutputChoice output;
    private final long top;

    Grouping(Arguments arguments) {
        by = RowOptions.distinct(arguments.all(GroupByOptions.BY));
        if (arguments.get(GroupByOptions.COUNT)) {
            add(Kind.COUNT, "");
        }
        addAll(Kind.SUM, arguments.all(GroupByOptions.SUM));
        addAll(Kind.MIN, arguments.all(GroupByOptions.MIN));
        addAll(Kind.MAX, arguments.all(GroupByOptions.MAX));
        addAll(Kind.MEAN, arguments.all(GroupByOptions.MEAN));
        addAll(Kind.DISTINCT, arguments.all(GroupByOptions.DISTINCT));
        arguments.all(GroupByOptions.MEDIAN).forEach(this::add);
        arguments.all(GroupByOptions.PERCENTILE).forEach(this::add);
        if (measures.isEmpty() && by.isEmpty()) {
            throw new UsageException(
                    "groupby needs columns to group by or something to compute, as in --by user --count --sum bytes.");
        }
        if (measures.isEmpty()) {
            add(Kind.COUNT, "");
        }
        if (measures.size() > MAX_MEASURES) {
            throw new UsageException("groupby computes at most " + MAX_MEASURES + " figures for each group.");
        }
        output = new OutputChoice(
                arguments.get(GroupByOptions.OUTPUT_FORMAT),
                RowOptions.distinct(arguments.all(RowOptions.PARTITION_BY)),
                !arguments.get(GroupByOptions.RAW_KEYS));
        if (!by.containsAll(output.partitions())) {
            throw new UsageException("groupby's --partition-by takes only columns that --by names too.");
        }
        query = query(arguments);
        top = Objects.requireNonNullElse(arguments.find(GroupByOptions.TOP), 0L);
    }

    List<String> by() {
        return by;
    }

    List<Measure> measures() {
        return measures;
    }

    /** Returns how many columns are summed or counted, for a sum, a mean or a percentile. They are the first of the table's numbers. */
    int sums() {
        return summed.size();
    }

    /** Returns the minimums and maximums. */
    List<Measure> extremes() {
        return extremes;
    }

    /** Returns how many columns have their distinct values counted. They follow the keys in the table's columns. */
    int distincts() {
        return distinct.size();
    }

    List<Percentile> percentiles() {
        return percentiles;
    }

    /** Returns the columns that have percentiles. */
    List<String> ranked() {
        return ranked;
    }

    /** Returns a column's place among the table's numbers. */
    int numberOf(String column) {
        return query.table().numbers().indexOf(column);
    }

    /** Returns the query, which for Parquet selects the columns whose types decide those of the result. */
    Query query() {
        return query;
    }

    OutputChoice output() {
        return output;
    }

    boolean isTyped() {
        return output.format() == OutputFormat.PARQUET;
    }

    /** Returns how many groups to keep, or 0 for all. */
    long top() {
        return top;
    }

    private void addAll(Kind kind, List<String> columns) {
        for (String column : RowOptions.distinct(columns)) {
            add(kind, column);
        }
    }

    private void add(Kind kind, String column) {
        int slot = switch (kind) {
            case SUM, MEAN -> placeIn(summed, column);
            case MIN, MAX -> extremes.size();
            case DISTINCT -> placeIn(distinct, column);
            default -> 0;
        };
        Measure measure = new Measure(
                kind, column, slot, kind.name().toLowerCase(Locale.ROOT) + (kind == Kind.COUNT ? "" : "_" + column));
        measures.add(measure);
        if (kind == Kind.MIN || kind == Kind.MAX) {
            extremes.add(measure);
        }
    }

    private void add(Percentile percentile) {
        for (Percentile other : percentiles) {
            if (other.title().equals(percentile.title())) {
                return;
            }
        }
        measures.add(new Measure(Kind.PERCENTILE, percentile.column(), percentiles.size(), percentile.title()));
        percentiles.add(percentile);
        placeIn(summed, percentile.column());
        placeIn(ranked, percentile.column());
    }

    private Query query(Arguments arguments) {
        List<String> columns = new ArrayList<>(by);
        columns.addAll(distinct);
        List<String> numbers = new ArrayList<>(summed);
        for (Measure extreme : extremes) {
            placeIn(numbers, extreme.column());
        }
        List<String> typed = new ArrayList<>(by);
        numbers.forEach(column -> placeIn(typed, column));
        Table table = ReadingOptions.applyTo(Table.of(columns).withNumbers(numbers), arguments);
        return new Query(table, arguments.all(RowOptions.WHERE), isTyped() ? typed : List.of(), false);
    }

    private static int placeIn(List<String> columns, String column) {
        if (!columns.contains(column)) {
            columns.add(column);
        }
        return columns.indexOf(column);
    }
}
