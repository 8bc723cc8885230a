package dev.fanfold.table.parquet;

/** The limits that docs/parquet.md states. They also keep a damaged length from asking for all memory. */
final class Limits {
    static final int COLUMNS = 20_000;
    static final int DEPTH = 100;
    static final int DECIMAL_DIGITS = 1_000;
    static final int FOOTER_BYTES = 256 << 20;
    static final int PAGE_BYTES = 512 << 20;

    private static final int BATCH_BYTES = 1 << 30;

    private Limits() {}

    /** Takes the bytes of one column's values in one batch. */
    static void checkBatch(long bytes) {
        if (bytes > BATCH_BYTES) {
            throw new Refusal("neighbouring values take more than 1 GiB, which is the limit of a batch."
                    + " Write the file with smaller row groups.");
        }
    }

    static int pageBytes(long bytes) {
        if (bytes > PAGE_BYTES) {
            throw new Refusal("a page holds " + (bytes >> 20) + " MiB, and the limit is " + (PAGE_BYTES >> 20)
                    + " MiB. Write the file with smaller pages or row groups.");
        }
        return (int) bytes;
    }
}
