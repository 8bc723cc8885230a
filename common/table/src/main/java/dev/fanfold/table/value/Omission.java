package dev.fanfold.table.value;

import dev.fanfold.api.Counter;
import java.util.function.Function;

/** What a table may hold that is no data, or may be none. The summary counts each kind. */
public enum Omission {
    BLANK("blank rows passed over"),
    TITLE("title rows passed over"),
    COMMENT("comment lines passed over"),
    HEADER("repeated headers passed over"),
    TOTAL("Note: rows of totals passed over (--keep totals reads them as data)"),
    /** Is read as data all the same. */
    NO_TOTAL("Note: last rows called Total that hold no sum, read as data (--skip totals passes over them)"),
    FOOTNOTE("footnotes passed over"),
    NULL("cells such as NA read as no value");

    private final String counterName;

    Omission(String counterName) {
        this.counterName = counterName;
    }

    /** Makes the counter only if there is something to count, so that a clean file lists none. */
    public void count(long amount, Function<String, Counter> counters) {
        if (amount > 0) {
            counters.apply(counterName).add(amount);
        }
    }
}
