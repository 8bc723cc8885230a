package dev.fanfold.runtime.worker;

import dev.fanfold.engine.TaskEngine;
import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Manifest;
import dev.fanfold.protocol.message.TaskMessage;
import dev.fanfold.runtime.manifest.Manifests;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.ThreadLocalRandom;

/** Takes an attempt from its message to the engine's result. */
record TaskRunner(TaskEngine engine, Storage storage, Manifests manifests, WorkerListener listener) {
    /** Does all that touches storage, on the task's thread and so under its timeout. */
    TaskResult run(Execution execution) {
        long outages = storage.outages();
        TaskResult result = readManifestAndRun(execution);
        if (storage.outages() == outages) {
            return result;
        }
        // Even a success is in doubt, since a job may skip or report a file that it cannot read.
        execution.manifestFailure = null;
        return new TaskResult.Stopped();
    }

    private TaskResult readManifestAndRun(Execution execution) {
        Manifest manifest;
        try {
            manifest = manifests.read(execution.message.manifest());
        } catch (IOException | RuntimeException e) {
            execution.manifestFailure = execution.isStopped() ? null : e;
            return new TaskResult.Stopped();
        }
        execution.markManifestRead();
        Assignment assignment = assignment(execution.message, manifest);
        execution.log = assignment.log();
        TaskResult result = engine.run(assignment, execution.control);
        // The engine takes a timeout for a stop, and so does not name the log that it leaves.
        if (execution.hasTimedOut() && exists(assignment.log())) {
            execution.logAtTimeout = assignment.log();
        }
        return result;
    }

    private static Assignment assignment(TaskMessage message, Manifest manifest) {
        AttemptId attempt = message.attempt();
        String name = attempt.stage() + "-" + attempt.task() + "-" + attempt.version() + "-"
                + Long.toHexString(ThreadLocalRandom.current().nextLong());
        return new Assignment(
                attempt.jobId(),
                manifest.spec(),
                attempt.stage(),
                attempt.task(),
                attempt.version(),
                message.slots(),
                manifest.plan(),
                manifest.upstream(),
                Locations.child(manifest.directory(), name),
                Locations.child(manifest.logs(), name + ".log"),
                manifest.kept());
    }

    private boolean exists(URI log) {
        try {
            return storage.stat(log).isPresent();
        } catch (IOException e) {
            listener.problem("looking for a task's log", e);
            return false;
        }
    }
}
