package dev.fanfold.runtime.coordinator;

import static java.util.Objects.requireNonNull;

import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.Kept;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.protocol.message.Manifest;
import dev.fanfold.runtime.Reasons;
import dev.fanfold.runtime.kept.KeptRuns;
import dev.fanfold.runtime.kept.KeptWork;
import dev.fanfold.runtime.manifest.Manifests;
import dev.fanfold.runtime.store.StateStore;
import dev.fanfold.scheduler.CommitOutcome;
import dev.fanfold.scheduler.Effect;
import dev.fanfold.scheduler.JobRun;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Privacy;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.output.MissingPartException;
import dev.fanfold.storage.output.OutputDirectory;
import dev.fanfold.storage.output.PartLists;
import dev.fanfold.storage.output.TaskFiles;
import dev.fanfold.storage.output.UnfinishedCommitException;
import dev.fanfold.storage.served.Grant;
import dev.fanfold.storage.served.PrivateFiles;
import dev.fanfold.storage.served.Right;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Jobs' files in shared storage.
 *
 * <pre>
 * SCRATCH/jobs/ID-RUN/      manifests, the plan and shuffle files
 *         results/ID-RUN/   the parts of a job without an output directory
 *         kept/             {@linkplain KeptWork finished work} of a cluster
 *         logs/ID/           tasks' logs and lists of parts, which stay as long as the job is remembered
 * </pre>
 */
final class StoredJobFiles implements JobFiles {
    private final Storage storage;
    private final Manifests manifests;
    private final URI work;
    private final URI results;
    private final URI logs;
    private final KeptWork kept;
    private final boolean local;

    /** Makes those of a cluster that keeps its work in its scratch space. */
    StoredJobFiles(Storage storage, Manifests manifests, URI scratch) {
        this(
                storage,
                manifests,
                scratch,
                new KeptWork(storage, Locations.child(scratch, "kept/"), Privacy.WRITERS),
                false);
    }

    StoredJobFiles(Storage storage, Manifests manifests, URI scratch, KeptWork kept, boolean local) {
        this.kept = kept;
        this.local = local;
        this.storage = storage;
        this.manifests = manifests;
        this.work = Locations.child(scratch, "jobs/");
        this.results = Locations.child(scratch, "results/");
        this.logs = Locations.child(scratch, "logs/");
    }

    @Override
    public @Nullable String outputKey(JobSpec spec) {
        OutputSpec output = spec.output();
        return output == null ? null : OutputDirectory.key(output);
    }

    /** Refuses an output that the job's commit would refuse. */
    void checkOutput(String runKey, OutputSpec output) {
        try {
            OutputDirectory.of(storage, output, runKey).check();
        } catch (IOException e) {
            throw new RefusedException(
                    "Cannot use the output " + Locations.display(output.directory()) + ": " + LocalFiles.reason(e));
        }
    }

    @Override
    public URI freeze(Effect.Freeze stage) throws IOException {
        JobRun job = stage.job();
        URI own = directory(work, job.key());
        URI name = Locations.child(
                own,
                "manifest-" + stage.stage() + "-"
                        + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        URI written = stage.last() ? partsDirectory(job) : own;
        try {
            manifests.write(
                    name,
                    new Manifest(
                            job.spec(),
                            stage.plan(),
                            stage.upstream(),
                            written,
                            directory(logs, job.jobId()),
                            openKept(job)));
        } catch (IOException e) {
            throw new IOException(
                    "Cannot write to the scratch directory " + Locations.display(own) + ": " + LocalFiles.reason(e), e);
        }
        return name;
    }

    private URI partsDirectory(JobRun job) throws IOException {
        OutputSpec spec = job.spec().output();
        if (spec == null) {
            return directory(results, job.key());
        }
        OutputDirectory output = OutputDirectory.of(storage, spec, job.key());
        try {
            output.prepare(local ? Privacy.OWNER : Privacy.WRITERS);
        } catch (IOException e) {
            throw new IOException(
                    "Cannot write beside the output " + Locations.display(spec.directory()) + ": "
                            + LocalFiles.reason(e),
                    e);
        }
        return output.staging();
    }

    /** A job that cannot keep its work for later runs still keeps it for its own attempts. */
    private Kept openKept(JobRun job) {
        try {
            return kept.open(job);
        } catch (IOException e) {
            URI forNow = Locations.child(directory(work, job.key()), "kept/place/run/");
            return new Kept(
                    forNow,
                    List.of(),
                    "This run cannot be resumed, since its work cannot be kept: " + LocalFiles.reason(e));
        }
    }

    /** Returns what a job's workers need of the storage. */
    Grant grant(JobRun job, PrivateFiles privateFiles) {
        OutputSpec output = job.spec().output();
        URI own = directory(work, job.key());
        Grant grant = new Grant()
                .job(job.spec(), storage, privateFiles)
                .tree(own, Right.WRITE)
                .single(own.normalize(), Right.SEE)
                .tree(directory(logs, job.jobId()), Right.WRITE)
                .tree(
                        output == null
                                ? directory(results, job.key())
                                : OutputDirectory.of(storage, output, job.key()).staging(),
                        Right.WRITE);
        kept.addTo(grant, job);
        return grant;
    }

    JobSpec continuing(JobSpec spec) {
        return kept.continuing(spec);
    }

    /** Lists directories, which on S3 takes a thousandth of the requests that asking for each file would. */
    @Override
    public Map<Integer, URI> missing(Effect.Audit audit) throws IOException {
        Set<String> listed = new HashSet<>();
        Map<String, Long> sizes = new HashMap<>();
        Map<Integer, URI> missing = new TreeMap<>();
        for (Map.Entry<Integer, TaskOutput> winner : audit.winners().entrySet()) {
            String location = winner.getValue().location().toString();
            String parent = location.substring(0, location.lastIndexOf('/') + 1);
            if (listed.add(parent)) {
                storage.list(URI.create(parent)).forEach(entry -> sizes.put(parent + entry.name(), entry.size()));
            }
            if (sizes.getOrDefault(location, -1L) != winner.getValue().bytes()
                    || !PartLists.areStaged(storage, winner.getValue())
                    || !TaskFiles.areStaged(storage, winner.getValue())) {
                missing.put(winner.getKey(), winner.getValue().location());
            }
        }
        return missing;
    }

    @Override
    public CommitOutcome commit(Effect.Commit commit) {
        CommitOutcome outcome = publish(commit);
        if (outcome instanceof CommitOutcome.Done) {
            try {
                kept.succeeded(commit.job());
            } catch (IOException leftToExpire) {
                // The result is whole, so the job has succeeded.
            }
        }
        return outcome;
    }

    private CommitOutcome publish(Effect.Commit commit) {
        OutputSpec output = commit.job().spec().output();
        try {
            if (output == null) {
                return checkParts(commit.parts());
            }
            OutputDirectory directory =
                    OutputDirectory.of(storage, output, commit.job().key());
            if (commit.job().spec().policy().resume() != null
                    && directory.leaveIfSame(commit.parts(), commit.hadoopNames())) {
                return new CommitOutcome.Done("The output held this result already, and was left untouched.");
            }
            directory.commit(commit.parts(), commit.hadoopNames());
            return new CommitOutcome.Done(null);
        } catch (MissingPartException e) {
            return new CommitOutcome.PartLost(e.task(), LocalFiles.reason(e));
        } catch (RefusedException e) {
            return new CommitOutcome.Refused(requireNonNull(e.getMessage()));
        } catch (IOException | RuntimeException e) {
            String place = Locations.display(output == null ? results : output.directory());
            String message = "Cannot commit the result to " + place + ": " + Reasons.of(e);
            return e instanceof UnfinishedCommitException ? unfinished(message) : new CommitOutcome.Failed(message);
        }
    }

    /** A cluster can wait for the store for any time. A command must end, and leaves the rest to a later one. */
    private CommitOutcome unfinished(String message) {
        return local
                ? new CommitOutcome.Failed(message + "\nIf the output has no _SUCCESS, the commit had begun, and the"
                        + " whole new result is kept in its staging place. The next local job here that writes to this"
                        + " bucket finishes the commit. Or run this job again with --overwrite.")
                : new CommitOutcome.Unfinished(message);
    }

    private CommitOutcome checkParts(List<TaskOutput> parts) throws IOException {
        for (int task = 0; task < parts.size(); task++) {
            TaskOutput part = parts.get(task);
            Optional<Entry> found = storage.stat(part.location());
            if (found.isEmpty() || found.get().size() != part.bytes()) {
                return new CommitOutcome.PartLost(
                        task, "The part " + Locations.display(part.location()) + " is missing or has changed.");
            }
        }
        return new CommitOutcome.Done(null);
    }

    @Override
    public void deleteWork(JobRun job) throws IOException {
        storage.delete(directory(work, job.key()));
    }

    @Override
    public void deleteParts(JobRun job) throws IOException {
        OutputSpec output = job.spec().output();
        if (output == null) {
            storage.delete(directory(results, job.key()));
        } else {
            OutputDirectory.of(storage, output, job.key()).abort();
        }
    }

    @Override
    public void deleteLogs(String jobId) throws IOException {
        storage.delete(directory(logs, jobId));
    }

    /** A job's row is stored before it has any file, and a run whose files are due to go is never taken up again. */
    @Override
    public void deleteOrphans(StateStore store) throws IOException {
        if (!local) {
            // The size of a user's own kept work is that user's choice, which local runs enforce.
            kept.all().sweepIfDue(Instant.now(), kept.isPersonal() ? Long.MAX_VALUE : KeptRuns.MAX_BYTES);
        }
        for (URI root : List.of(work, results, logs)) {
            for (Entry entry : storage.list(root)) {
                String jobId = entry.name().substring(0, (entry.name() + '-').indexOf('-'));
                if (entry.isDirectory() && JobIds.isId(jobId)) {
                    Optional<JobRow> job = store.job(jobId);
                    if (job.isEmpty() || (!root.equals(logs) && isSpent(root, entry.name(), job.get()))) {
                        storage.delete(directory(root, entry.name()));
                    }
                }
            }
        }
    }

    private boolean isSpent(URI root, String key, JobRow job) {
        JobState state = job.status().state();
        return !key.equals(JobRun.of(job).key())
                || (state.ended() && job.cleanUpAt() == null)
                || (state == JobState.SUCCEEDED && root.equals(work));
    }

    private static URI directory(URI root, String name) {
        return Locations.child(root, name + '/');
    }
}
