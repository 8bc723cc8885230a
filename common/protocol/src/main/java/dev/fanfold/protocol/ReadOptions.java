package dev.fanfold.protocol;

/**
 * How input is found and read.
 *
 * @param encoding of files that are read as characters and have no byte order mark
 * @param maxBadRecords how many records the whole job may skip
 */
public record ReadOptions(
        boolean hidden, boolean followLinks, String encoding, long maxBadRecords, int maxRecordBytes) {
    public static final ReadOptions DEFAULT = new ReadOptions(false, false, "UTF-8", 0, 64 << 20);
}
