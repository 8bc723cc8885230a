package dev.fanfold.coordinator.store;

import java.sql.SQLException;
import java.util.OptionalInt;

/**
 * Chooses the one active coordinator. It only decides who tries: what keeps a former holder from writing is the term
 * that each commit checks. One thread at a time calls it.
 */
public interface DatabaseLock {
    /** Begins a new term, unless another coordinator holds the lock. */
    OptionalInt tryAcquire() throws SQLException;

    /** Shows that the holder is alive, and returns false if the lock has gone to another. */
    boolean renew(int term) throws SQLException;

    void release();
}
