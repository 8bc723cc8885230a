package dev.fanfold.runtime.queue;

import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.Stop;
import dev.fanfold.protocol.message.TaskMessage;
import java.io.IOException;
import java.util.List;

/**
 * The coordinator's end of the broker. Calls come one at a time, off the thread that owns the state, and may block. A
 * call that throws is not repeated: the lease check makes up for what was lost.
 */
public interface TaskQueue {
    /** Appends to the queue that all workers compete for, in order. It never sends a message twice. */
    void publish(List<TaskMessage> tasks) throws IOException;

    /** Sends to every worker, to be passed to {@code Worker.stop}. */
    void broadcast(Stop stop) throws IOException;

    /** Sends to the coordinator itself, through the queue that carries heartbeats. */
    void echo(Report.Echo echo) throws IOException;

    /** Returns how many task messages the broker holds that no worker has received. */
    long depth() throws IOException;

    /**
     * Empties the queue, and returns the attempts whose messages no worker had ever received. A queue that serves only
     * one job is never asked to.
     */
    default List<AttemptId> withdraw() throws IOException {
        throw new UnsupportedOperationException("This queue serves only one job.");
    }
}
