package dev.fanfold.engine.table;

import dev.fanfold.api.Text;
import java.util.List;

/**
 * What the head of a CSV file says about all of it.
 *
 * @param header the header as it is written, or nothing if a row of data could well be the same
 * @param firstRow the offset past the header
 * @param minFields how many fields a row needs: up to the last column with a name
 * @param maxFields how many fields of a row may hold anything
 * @param fields where each wanted column is, those for text before those for numbers
 */
record CsvLayout(Dialect dialect, Text header, long firstRow, int minFields, int maxFields, List<Integer> fields) {}
