package dev.fanfold.table.layout;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Table;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.value.ColumnNames;
import dev.fanfold.table.value.Messages;
import java.util.List;

/** Finds the columns that a job wants in a file's layout. They can confirm or refute its header, but not move it. */
public record Columns(Table table, Source source, Head head, Layout layout) {
    /** Fails unless the header is plain, for a job that names no column to confirm it. */
    public void requireSureHeader() {
        if (layout.inDoubt()) {
            int line = head.lineOf(layout.firstRow() - 1);
            throw Messages.failure(
                    source,
                    "its first lines could be titles, the header or data. Name the header's line with --header-line N;"
                            + " the likeliest is line " + line + ", " + Messages.quote(layout.header())
                            + ". If there is none, add --no-header.");
        }
    }

    /** Returns a column's field, or -1. Fails if several have the name. */
    public int find(String name) {
        if (!table.header()) {
            int number = number(name);
            return number > layout.maxFields() && !table.ragged() ? -1 : Math.max(number, 0) - 1;
        }
        List<Integer> places = ColumnNames.find(name, layout.names());
        if (places.size() > 1) {
            throw unknown(name, places.size());
        }
        return places.isEmpty() ? -1 : places.get(0);
    }

    /** Returns the failure for a column that is not found. */
    public BadInputException unknown(String name) {
        if (table.header()) {
            return unknown(name, 0);
        }
        return Messages.failure(
                source,
                "there is no column " + Messages.quote(name) + ". Without a header, the columns are numbered 1 to "
                        + layout.maxFields() + "."
                        + (number(name) < 1 ? "" : " If only some rows have it, add --ragged."));
    }

    private BadInputException unknown(String name, int matches) {
        String problem = matches == 0 ? "there is no column " : matches + " columns are called ";
        String hint = matches > 1 || number(name) > 0
                ? " Columns go by number in a file that is read with --no-header."
                : whereElse(name);
        return Messages.failure(
                source,
                problem + Messages.quote(name) + ". The columns are "
                        + Messages.list(layout.names().subList(0, layout.minFields())) + "." + hint);
    }

    private String whereElse(String name) {
        int headerLine = head.lineOf(layout.firstRow() - 1);
        for (HeadRow row : layout.head()) {
            List<String> cells = List.of(String.join(",", row.cells()).split("[,;|\t]", -1));
            int line = head.lineOf(row.offset());
            if (line != headerLine && !ColumnNames.find(name, cells).isEmpty()) {
                return " Line " + line + " has that name. If it is the header, add --header-line " + line + ".";
            }
        }
        return (layout.names().size() == 1 ? " If that is several, name what separates them with --delimiter." : "")
                + Messages.IF_MISSING;
    }

    private static int number(String name) {
        try {
            return Integer.parseInt(name.strip());
        } catch (NumberFormatException e) {
            return 0;
        }
    }
}
