package dev.fanfold.runtime.local;

import dev.fanfold.scheduler.status.ResultPart;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Where a {@link ResultPrinter} gets one job's result, which is a stream with one part for each task. */
public interface ResultSource {
    /** Returns the next few parts that the running job has finished, from an index on and without a gap. */
    List<ResultPart> finishedParts(int first) throws IOException, InterruptedException;

    void copyFinished(int index, ResultPart part, OutputStream out) throws IOException, InterruptedException;

    /** Copies what is known of a part that is not finished, from an offset on. */
    default void copyPreview(int index, long offset, OutputStream out) throws IOException {}

    /** Returns all parts, once the job has succeeded. */
    List<ResultPart> parts() throws IOException, InterruptedException;

    /** Copies the parts from an index on, once the job has succeeded. */
    void copyFrom(int first, OutputStream out) throws IOException, InterruptedException;
}
