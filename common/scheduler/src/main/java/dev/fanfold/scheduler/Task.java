package dev.fanfold.scheduler;

import static java.util.Objects.requireNonNull;

import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.scheduler.row.TaskRow;
import dev.fanfold.scheduler.row.TaskState;
import dev.fanfold.scheduler.status.AttemptState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task of a live job. Tasks order by stage and index. */
final class Task implements Comparable<Task> {
    final Stage stage;
    final int index;

    /** At most two: an attempt and its backup. */
    final List<Attempt> live = new ArrayList<>(0);

    int version;
    int winner;

    @Nullable
    TaskOutput output;

    long runMillis;

    @Nullable
    Long lostChecksum;

    int failures;
    int losses;
    int lossesAlone;
    int recomputes;
    int backups;

    /** The input that an attempt was last heard to read. */
    String place = "";

    boolean failedJob;

    Task(Stage stage, int index, int version) {
        this.stage = stage;
        this.index = index;
        this.version = version;
    }

    void win(int winningVersion, TaskOutput won, long millis) {
        winner = winningVersion;
        output = won;
        runMillis = millis;
        place = "";
        stage.idle.remove(this);
        stage.completed++;
        stage.outputRecords += won.records();
        stage.outputBytes += won.totalBytes();
        stage.parts += won.partCount();
        stage.largestOutputBytes = Math.max(stage.largestOutputBytes, won.totalBytes());
        stage.runTimes.add(millis);
        stage.job.tally.add(this, won);
    }

    /** Undoes {@link #win}, and leaves the task idle. */
    void forfeit() {
        TaskOutput lost = requireOutput();
        stage.job.tally.subtract(this, lost);
        stage.outputRecords -= lost.records();
        stage.outputBytes -= lost.totalBytes();
        stage.parts -= lost.partCount();
        stage.completed--;
        stage.finishedAt = null;
        // A second plan does not go on with the first, and other stages have run in between.
        stage.startedAt = stage.index == 0 ? null : stage.startedAt;
        stage.idle.add(this);
        winner = 0;
        output = null;
        backups = 0;
    }

    TaskOutput requireOutput() {
        return requireNonNull(output, "the task has no winner");
    }

    /** Returns the task as messages name it. */
    String label() {
        return stage.index == 0 ? "the plan task" : stage.name + " task " + index;
    }

    TaskRow row() {
        TaskRow.Spent spent = new TaskRow.Spent(failures, losses, lossesAlone, recomputes, backups);
        return new TaskRow(
                stage.job.id, stage.index, index, state(), version, spent, winner, output, runMillis, lostChecksum);
    }

    private TaskState state() {
        if (output != null) {
            return TaskState.COMPLETED;
        }
        if (stage.job.state.ended()) {
            return failedJob ? TaskState.FAILED : TaskState.CANCELLED;
        }
        if (isRunning()) {
            return TaskState.IN_PROGRESS;
        }
        return live.isEmpty() ? TaskState.IDLE : TaskState.QUEUED;
    }

    boolean isRunning() {
        for (Attempt attempt : live) {
            if (attempt.state == AttemptState.RUNNING) {
                return true;
            }
        }
        return false;
    }

    @Override
    public int compareTo(Task other) {
        int byStage = Integer.compare(stage.index, other.stage.index);
        return byStage != 0 ? byStage : Integer.compare(index, other.index);
    }
}
