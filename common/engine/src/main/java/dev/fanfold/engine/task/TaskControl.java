package dev.fanfold.engine.task;

import dev.fanfold.engine.failure.Failures;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The line between a running task and the thread that watches it. */
public final class TaskControl {
    private volatile boolean stopped;
    private volatile double progress;
    private volatile String place = "";
    private volatile List<String> inputs = List.of();

    /** A flag and not a count, so that a busy task only reads it. */
    private volatile boolean active;

    private volatile boolean repeatable;
    private volatile @Nullable String memoryShortage;
    private int activity;
    private final TaskLog log = new TaskLog();
    private final Consumer<String> onPlace;

    public TaskControl() {
        this(place -> {});
    }

    /** {@code onPlace} is called on the task's thread with each new {@link #place}, before user code sees it. */
    public TaskControl(Consumer<String> onPlace) {
        this.onPlace = onPlace;
    }

    /**
     * Asks the task to stop at its next record. To end a sleep or a wait in user code as well, interrupt the task's
     * thread after this call.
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

    /** Returns a number that differs from the last call's if the task has read or emitted since. */
    public synchronized int activity() {
        if (active) {
            active = false;
            activity++;
        }
        return activity;
    }

    /** Returns the input that the task is reading, for messages; empty before it starts. */
    public String place() {
        return place;
    }

    /** Returns a few lines that name the task's input files; none before it reads them, or if it reads a shuffle. */
    public List<String> inputs() {
        return inputs;
    }

    public TaskLog log() {
        return log;
    }

    /** Returns whether the task is known to do no harm by running twice. */
    public boolean isRepeatable() {
        return repeatable;
    }

    /** Returns the JVM's words for the memory that the task ran out of, if it did. */
    public @Nullable String memoryShortage() {
        return memoryShortage;
    }

    /** Notes whether what the task threw comes from a lack of memory. This takes none, and keeps no reference to it. */
    public void reportThrown(Throwable thrown) {
        OutOfMemoryError error = Failures.outOfMemoryIn(thrown);
        if (error != null) {
            memoryShortage = String.valueOf(error.getMessage());
        }
    }

    public void reportRepeatable(boolean harmless) {
        repeatable = harmless;
    }

    public void reportProgress(double share) {
        progress = share;
        reportActivity();
    }

    public void reportActivity() {
        if (!active) {
            active = true;
        }
    }

    public void reportInputs(List<String> lines) {
        inputs = lines;
    }

    public void reportPlace(String input) {
        place = input;
        onPlace.accept(input);
    }
}
