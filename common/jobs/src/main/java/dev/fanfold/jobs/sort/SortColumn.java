package dev.fanfold.jobs.sort;

import dev.fanfold.api.unstable.describe.Parsers;

/** One column of {@code --by}. */
record SortColumn(String name, boolean descending) {
    static SortColumn parse(String text) {
        int colon = text.lastIndexOf(':');
        String direction = text.substring(colon + 1).strip();
        boolean descending = direction.equalsIgnoreCase("desc");
        boolean directed = colon >= 0 && (descending || direction.equalsIgnoreCase("asc"));
        return new SortColumn(Parsers.column(directed ? text.substring(0, colon) : text), directed && descending);
    }
}
