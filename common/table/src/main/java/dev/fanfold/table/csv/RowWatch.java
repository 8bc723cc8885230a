package dev.fanfold.table.csv;

/** The kinds of row that a reader wants a {@link CsvScanner} to point out, beside those with a flaw. */
public final class RowWatch {
    private Labels labels = (bytes, from, to) -> false;
    private long labelsBefore;
    private long labelsFrom = Long.MAX_VALUE;
    private int tailBytes;
    private boolean quotedSeparators;
    private boolean everyRow;

    /** A quick test for some texts, which may say yes wrongly. */
    @FunctionalInterface
    public interface Labels {
        boolean mayBeIn(byte[] bytes, int from, int to);
    }

    RowWatch() {}

    /** Asks for rows that may hold a label, except between two offsets. */
    public void labelsOutside(Labels wanted, long from, long to) {
        labels = wanted;
        labelsBefore = from;
        labelsFrom = to;
    }

    /** Asks for rows that end in the source's last bytes, which {@link CsvScanner#isInTail} then tells. */
    public void tail(int bytes) {
        tailBytes = bytes;
    }

    /** Asks for rows with a delimiter or a line break inside quotes. */
    public void quotedSeparators() {
        quotedSeparators = true;
    }

    public void everyRow() {
        everyRow = true;
    }

    public boolean wantsEveryRow() {
        return everyRow;
    }

    /** Returns whether some indexed rows may be of a wanted kind, other than by lying in the tail. */
    boolean wantsAny(CsvInput input, int from, int to, CsvIndex index) {
        return (quotedSeparators && index.hasQuotedSeparators())
                || ((input.offset + from < labelsBefore || input.offset + to > labelsFrom)
                        && labels.mayBeIn(input.bytes, from, to));
    }

    /** Returns the place in the input's buffer where the tail starts. */
    int tailIndex(CsvInput input) {
        return tailBytes == 0
                ? Integer.MAX_VALUE
                : (int) Math.min(Integer.MAX_VALUE, input.end() - tailBytes - input.offset);
    }
}
