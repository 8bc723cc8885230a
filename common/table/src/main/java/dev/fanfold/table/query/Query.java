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
 */
public record Query(Table table, List<Condition> where, List<String> select, boolean wholeRows, Leeway leeway) {
    public Query(Table table, List<Condition> where, List<String> select, boolean wholeRows) {
        this(table, where, select, wholeRows, Leeway.NONE);
    }

    public static Query of(Table table) {
        return new Query(table, List.of(), List.of(), false);
    }

    /** Returns this query with more columns after those of its table. */
    public Query withMoreColumns(List<String> more) {
        List<String> columns = new ArrayList<>(table.columns());
        columns.addAll(more);
        return new Query(table.withColumns(columns), where, select, wholeRows, leeway);
    }

    public Query with(Leeway allowed) {
        return new Query(table, where, select, wholeRows, allowed);
    }

    public Query unfiltered() {
        return new Query(table, List.of(), select, wholeRows, leeway);
    }
}
