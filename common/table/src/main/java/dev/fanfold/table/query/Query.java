package dev.fanfold.table.query;

import dev.fanfold.api.Table;
import java.util.ArrayList;
import java.util.List;

/**
 * What a job wants of a table. Each name in it is a column, a dotted path, or a {@linkplain ColumnFunction function} of one.
 *
 * @param table the options, and the columns and numbers that each batch has loaded
 * @param where all must hold for a row to be kept
 * @param select the batches' fields, or none for all that each file has
 * @param wholeRows whether the job may ask for fields that it has not named
 * @param optional columns after those of the table, which a file may lack
 */
public record Query(
        Table table,
        List<Condition> where,
        List<String> select,
        boolean wholeRows,
        List<String> optional,
        PlainText plainText) {
    public Query(Table table, List<Condition> where, List<String> select, boolean wholeRows) {
        this(table, where, select, wholeRows, List.of(), PlainText.NONE);
    }

    public static Query of(Table table) {
        return new Query(table, List.of(), List.of(), false);
    }

    /** Returns this query with more columns after those of its table. */
    public Query withMoreColumns(List<String> more) {
        List<String> columns = new ArrayList<>(table.columns());
        columns.addAll(more);
        return new Query(table.withColumns(columns), where, select, wholeRows, optional, plainText);
    }

    public Query withOptional(List<String> columns) {
        return new Query(table, where, select, wholeRows, columns, plainText);
    }

    public Query with(PlainText lines) {
        return new Query(table, where, select, wholeRows, optional, lines);
    }

    public Query unfiltered() {
        return new Query(table, List.of(), select, wholeRows, optional, plainText);
    }
}
