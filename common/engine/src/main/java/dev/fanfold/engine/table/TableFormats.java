package dev.fanfold.engine.table;

import dev.fanfold.api.Row;
import dev.fanfold.api.Table;
import dev.fanfold.engine.input.Format;

/** The formats behind the table inputs of {@link dev.fanfold.api.Input}. Each call gives one for a single task. */
public final class TableFormats {
    private TableFormats() {}

    public static Format<Row> rows(Table table) {
        return new RowFormat(table);
    }

    public static <R extends Record> Format<R> csv(Class<R> type) {
        return new CsvRecords<>(type);
    }

    public static <R extends Record> Format<R> jsonLines(Class<R> type) {
        return JsonRecords.of(type);
    }
}
