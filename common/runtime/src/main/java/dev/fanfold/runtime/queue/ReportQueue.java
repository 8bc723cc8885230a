package dev.fanfold.runtime.queue;

import dev.fanfold.protocol.message.Report;
import java.io.IOException;

/** A worker's end of the broker. Any number of threads call it at once. */
public interface ReportQueue {
    /** Sends a report that may be lost, without waiting for the broker. */
    void send(Report report) throws IOException;

    /** Returns once the broker has confirmed that a queue took the report. If it throws, the worker calls it again. */
    void sendConfirmed(Report report) throws IOException;

    /** As {@link #sendConfirmed}, for a report that need not outlast a restart of the broker. */
    default void sendConfirmedInMemory(Report report) throws IOException {
        sendConfirmed(report);
    }
}
