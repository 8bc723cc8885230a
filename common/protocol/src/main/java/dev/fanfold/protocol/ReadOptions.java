package dev.fanfold.protocol;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How input is found and read.
 *
 * @param encoding of files that have no byte order mark
 * @param maxBadRecords how many records the whole job may skip
 * @param skipDamaged whether damaged compressed files and archives are skipped whole; null stands for false
 */
public record ReadOptions(
        boolean hidden,
        boolean followLinks,
        String encoding,
        long maxBadRecords,
        int maxRecordBytes,
        @Nullable Boolean skipDamaged) {
    public static final ReadOptions DEFAULT = new ReadOptions(false, false, "UTF-8", 0, 64 << 20);

    /** The most that a person may give as {@code maxRecordBytes}. */
    public static final long MAX_RECORD_BYTES = 1L << 30;

    public ReadOptions {
        skipDamaged = Objects.requireNonNullElse(skipDamaged, false);
    }

    public ReadOptions(boolean hidden, boolean followLinks, String encoding, long maxBadRecords, int maxRecordBytes) {
        this(hidden, followLinks, encoding, maxBadRecords, maxRecordBytes, false);
    }

    public boolean skipsDamaged() {
        return Boolean.TRUE.equals(skipDamaged);
    }

    public ReadOptions withMaxBadRecords(long count) {
        return new ReadOptions(hidden, followLinks, encoding, count, maxRecordBytes, skipDamaged);
    }
}
