package dev.fanfold.runtime.coordinator;

import dev.fanfold.protocol.JobSpec;
import dev.fanfold.runtime.store.StateStore;
import dev.fanfold.scheduler.CommitOutcome;
import dev.fanfold.scheduler.Effect;
import dev.fanfold.scheduler.JobRun;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the coordinator does to storage. Each method may be called again after it has succeeded, from any thread. */
interface JobFiles {
    /** Returns the key by which a job holds its output directory, if it has one. */
    @Nullable
    String outputKey(JobSpec spec);

    /** Stores a manifest and returns its name. */
    URI freeze(Effect.Freeze stage) throws IOException;

    /** Returns the locations of the files that are gone or have the wrong size, by task. */
    Map<Integer, URI> missing(Effect.Audit audit) throws IOException;

    CommitOutcome commit(Effect.Commit commit);

    /** Deletes a run's plan, manifests and shuffle files. */
    void deleteWork(JobRun job) throws IOException;

    /** Deletes a run's parts that are not in an output directory. */
    void deleteParts(JobRun job) throws IOException;

    void deleteLogs(String jobId) throws IOException;

    /** Deletes what belongs to no job that could still want it. */
    void deleteOrphans(StateStore store) throws IOException;
}
