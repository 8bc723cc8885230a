package dev.fanfold.engine;


/** The line between a running task and the thread that watches it. */
public final class TaskControl {
    private volatile boolean stopped;
    private volatile double progress;
    private volatile int activity;
    private volatile String place = "";

    /**
     * Asks the task to stop at its next block of input or output. To end a sleep or a wait in user code as well,
     * interrupt the task's thread after this call.
     */
    public void stop() {
        stopped = true;
    }

    public boolean isStopped() {
        return stopped;
    }

    /** Returns the share of its input that the task has read, from 0 to 1. */
    public double progress() {
        return progress;
    }

    /** Returns a number that changes whenever the task reads or emits. Only its changes mean anything. */
    public int activity() {
        return activity;
    }

    /** Returns the input that the task is reading, for messages; empty before it starts. */
    public String place() {
        return place;
    }

    public void reportProgress(double share) {
        progress = share;
        reportActivity();
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // A lost increment is still a change.
    public void reportActivity() {
        activity++;
    }

    public void reportPlace(String input) {
        place = input;
    }
}
