package dev.fanfold.api;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** One attempt at one task. Counters and the methods here may be used from any thread, unless they say otherwise. */
public interface Task {
    String jobId();

    /** Returns the stage, counted from 1; it is 0 while the job is planned and its keys are sampled. */
    int stage();

    /** Returns the task's place in its stage, counted from 0. For a reduce task it is the partition. */
    int index();

    /** Returns how many tasks the last stage has. */
    int parts();

    /** Returns a number that differs between the attempts at one task. */
    int version();

    /** Returns the file that the current record came from. Throws in a stage that reads a shuffle. */
    InputFile file();

    /** Returns every input file in input order. It takes memory for each. */
    List<InputFile> allFiles();

    /** Returns any file, by a name that is absolute or relative to the directory where the job was submitted. */
    InputFile resolve(Text name);

    /** Returns {@code --max-record-size}, for a job that finds the records in a stream itself. */
    int maxRecordBytes();

    /** Returns whether the attempt is no longer wanted. Its thread is interrupted too. */
    boolean isCancelled();

    /** Tells the task timeout that slow work goes on. */
    void keepAlive();

    /** Adds to the task's log, of which the last 65,536 characters are kept. */
    void log(String text);

    /**
     * Skips the current record and lists it in the summary if {@code --max-bad-records} allows one more, and otherwise
     * fails the job. Call it from the task's own thread. After a shuffle, and in passages, blocks and splits,
     * each call counts as one record, and nothing that was emitted is taken back.
     */
    void reject(String cause);

    /** Returns an empty local directory that is deleted when the attempt ends. */
    Path workDirectory() throws IOException;

    /** Returns a local directory whose files join the job's output if this attempt wins. For the last stage only. */
    Path outputDirectory() throws IOException;
}
