package dev.fanfold.engine.shuffle;

import dev.fanfold.engine.failure.TaskFailure;
import java.io.IOException;
import java.net.URI;
import java.util.function.IntFunction;

/** Partitions that a task has put on its local disk. */
record Spill(Workspace workspace, URI location, int partitions) {
    /** Writes each partition's run, which it does not close. */
    static Spill write(Workspace workspace, int partitions, IntFunction<Run> runs) {
        URI location = workspace.newSpillFile();
        try (RunFileWriter writer = new RunFileWriter(workspace, location)) {
            for (int partition = 0; partition < partitions; partition++) {
                runs.apply(partition).drainTo(writer);
                writer.endPartition();
            }
            writer.commit();
        }
        return new Spill(workspace, location, partitions);
    }

    Run open(int partition) {
        return new RunFileReader(workspace, location, partition, partitions, RunFileReader.Observer.SPILL);
    }

    /** Frees the disk space once the runs that are open have been closed. */
    void delete() {
        try {
            workspace.storage().delete(location);
        } catch (IOException e) {
            throw TaskFailure.storage(e);
        }
    }
}
