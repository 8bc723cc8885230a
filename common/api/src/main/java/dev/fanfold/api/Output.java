package dev.fanfold.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How records are written as a table, with a column for each component. It is immutable. A component that the format
 * cannot hold is refused when the job is defined.
 */
public final class Output<R extends Record> {
    private static final int MAX_SCALE = 38;

    private final Class<R> type;
    private final Table.Format format;
    private final List<String> partitions;
    private final @Nullable Integer scale;

    private Output(Class<R> type, Table.Format format, List<String> partitions, @Nullable Integer scale) {
        this.type = type;
        this.format = format;
        this.partitions = partitions;
        this.scale = scale;
    }

    public static <R extends Record> Output<R> csv(Class<R> type) {
        return new Output<>(type, Table.Format.CSV, List.of(), null);
    }

    public static <R extends Record> Output<R> tsv(Class<R> type) {
        return new Output<>(type, Table.Format.TSV, List.of(), null);
    }

    public static <R extends Record> Output<R> jsonLines(Class<R> type) {
        return new Output<>(type, Table.Format.JSONL, List.of(), null);
    }

    public static <R extends Record> Output<R> parquet(Class<R> type) {
        return new Output<>(type, Table.Format.PARQUET, List.of(), null);
    }

    /** Keeps these components in {@code NAME=value} folders, one inside the other, and not in the files. */
    public Output<R> partitionedBy(String... components) {
        return new Output<>(type, format, List.of(components), scale);
    }

    /**
     * Writes each {@code BigDecimal} with so many digits after the point, and refuses one that would have to be rounded.
     * Parquet then stores it as a decimal of 38 digits, and not as text.
     */
    public Output<R> withScale(int digits) {
        if (digits < 0 || digits > MAX_SCALE) {
            throw new UsageException("An output's scale is from 0 to " + MAX_SCALE + ", not " + digits + ".");
        }
        return new Output<>(type, format, partitions, digits);
    }

    public Class<R> type() {
        return type;
    }

    public Table.Format format() {
        return format;
    }

    public List<String> partitions() {
        return partitions;
    }

    /** Returns null if each decimal keeps its own. */
    public @Nullable Integer scale() {
        return scale;
    }
}
