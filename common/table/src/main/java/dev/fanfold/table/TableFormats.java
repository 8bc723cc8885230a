package dev.fanfold.table;

import dev.fanfold.api.Counter;
import dev.fanfold.api.Row;
import dev.fanfold.api.Table;
import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.table.query.Query;
import dev.fanfold.table.read.BatchFormat;
import dev.fanfold.table.read.RowFormat;
import dev.fanfold.table.read.RowView;
import dev.fanfold.table.record.RecordFormat;
import java.util.function.Function;

/**
 * The formats behind the table inputs of {@link dev.fanfold.api.Input}. Each call gives one for a single task, which
 * counts what it passes over in the counters that it is given.
 */
public final class TableFormats {
    private TableFormats() {}

    /** Counts nothing, for a caller that runs no job. */
    public static Format<Row> rows(Table table) {
        return rows(table, name -> amount -> {});
    }

    public static Format<Row> rows(Table table, Function<String, Counter> counters) {
        return new RowFormat<>(new BatchFormat(() -> Query.of(table), counters), new RowView(table));
    }

    /** Reads the format that the options name into records. */
    public static <R extends Record> Format<R> records(
            Class<R> type, Table options, Function<String, Counter> counters) {
        return new RecordFormat<>(type, options, counters);
    }
}
