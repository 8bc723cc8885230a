package dev.fanfold.api.unstable.read;

/** Where a {@link Format} sends what it reads. Offsets are in the {@link Source}; messages turn them into lines. */
public interface Records<T> {
    /** The offset of a record that is a whole file or split. */
    long NO_OFFSET = -1;

    void accept(T record, long offset) throws Exception;

    /** Skips a record that cannot be parsed if the job allows one more, and otherwise throws. */
    void reject(long offset, String cause);
}
