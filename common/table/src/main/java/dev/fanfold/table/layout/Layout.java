package dev.fanfold.table.layout;

import dev.fanfold.api.Text;
import dev.fanfold.table.csv.CsvScanner;
import dev.fanfold.table.csv.Dialect;
import dev.fanfold.table.value.Omission;
import java.util.List;
import java.util.Map;

/**
 * What the head of a CSV file says about all of it. It never depends on the columns that a job wants.
 *
 * @param header the header as it is written, or nothing if there is none
 * @param names the name of each field, or none if there is no header
 * @param firstRow the offset past the header
 * @param minFields how many fields a row needs: up to the last column with a name
 * @param maxFields how many fields of a row may hold anything
 * @param above how many lines of each kind come before the header
 * @param inDoubt whether another line could well be the header, or none
 * @param head the first rows of the file, with the header and those above it
 */
public record Layout(
        Dialect dialect,
        Text header,
        List<String> names,
        long firstRow,
        int minFields,
        int maxFields,
        Map<Omission, Integer> above,
        boolean inDoubt,
        List<HeadRow> head) {

    /** Returns whether the row that a scanner is at has the table's length. */
    boolean fits(CsvScanner row) {
        int count = row.fieldCount();
        return count >= minFields && (count <= maxFields || row.isBlankFrom(maxFields));
    }

    /** Returns whether a row of data could well be written just as the header is. */
    boolean headerLooksLikeData() {
        List<HeadRow> rows = firstRows();
        HeadRow header = head.get(head.size() - rows.size() - 1);
        return header.hasAmount()
                || (maxFields == 1 && !rows.isEmpty() && !rows.get(0).isNumber(0));
    }

    /** Returns the rows of {@link #head} that are below the header. */
    List<HeadRow> firstRows() {
        int first = 0;
        while (first < head.size() && head.get(first).offset() < firstRow) {
            first++;
        }
        return head.subList(first, head.size());
    }
}
