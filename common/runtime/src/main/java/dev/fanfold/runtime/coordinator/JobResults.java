package dev.fanfold.runtime.coordinator;

import static java.util.Objects.requireNonNull;

import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.protocol.TaskParts;
import dev.fanfold.runtime.store.StateStore;
import dev.fanfold.scheduler.RequestException;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.row.TaskRow;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.ResultPart;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.output.OutputNames;
import dev.fanfold.storage.output.PartLists;
import dev.fanfold.storage.output.StagedPart;
import dev.fanfold.storage.output.TaskFiles;
import dev.fanfold.storage.output.Visitor;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads what succeeded jobs have written. Methods throw {@link RequestException} if there is no such result. */
public final class JobResults {
    private static final int ROWS_PER_QUERY = 1000;
    private static final int FINISHED_PER_QUERY = 64;
    private static final int BLOCK_BYTES = 128 << 10;

    private final StateStore store;
    private final Storage storage;
    private final LongSupplier clock;

    JobResults(StateStore store, Storage storage, LongSupplier clock) {
        this.store = store;
        this.storage = storage;
        this.clock = clock;
    }

    /** Returns the parts in order: by task, and then as each task wrote them. */
    public List<ResultPart> parts(String jobId) {
        return parts(jobId, 0, Integer.MAX_VALUE);
    }

    /** Returns at most {@code limit} parts in order, from the one with index {@code first}. */
    public List<ResultPart> parts(String jobId, int first, int limit) {
        JobRow job = succeeded(jobId);
        List<PlanSummary.Stage> stages = requireNonNull(job.plan()).stages();
        int tasks = lastTasks(job);
        int end = (int) Math.min(job.status().parts(), (long) first + limit);
        List<ResultPart> parts = new ArrayList<>();
        // Each task of a stream has one part, so the rows before the first need not be counted.
        int from = job.spec().output() == null ? first : 0;
        for (int seen = from; seen < end && from < tasks; from += ROWS_PER_QUERY) {
            for (TaskRow task : store.tasks(jobId, stages.size(), from, ROWS_PER_QUERY)) {
                int count = requireNonNull(task.output()).partCount();
                if (Math.max(seen, first) < Math.min(seen + count, end)) {
                    parts.addAll(
                            partsOf(job, task, tasks).subList(Math.max(0, first - seen), Math.min(count, end - seen)));
                }
                seen += count;
            }
        }
        if (parts.size() < end - first) {
            throw Requests.noSuchJob(jobId);
        }
        return parts;
    }

    /** Passes on the parts in order, with only one task's in memory. */
    public void visitParts(String jobId, Visitor<ResultPart> visitor) throws IOException {
        JobRow job = succeeded(jobId);
        visitLastTasks(job, task -> {
            for (ResultPart part : partsOf(job, task, lastTasks(job))) {
                if (!visitor.visit(part)) {
                    return false;
                }
            }
            return true;
        });
    }

    /** Returns how many files the tasks have added beside the parts. Earlier releases listed none. */
    public long countFiles(String jobId) throws IOException {
        long[] count = {0};
        visitLastTasks(succeeded(jobId), task -> {
            TaskParts.Added added = addedBy(task);
            count[0] += added == null ? 0 : added.count();
            return true;
        });
        return count[0];
    }

    /** Passes on the added files by task, from the one with index {@code first}, as parts without records. */
    public void visitFiles(String jobId, long first, Visitor<ResultPart> visitor) throws IOException {
        JobRow job = succeeded(jobId);
        long[] toSkip = {first};
        visitLastTasks(job, task -> {
            TaskParts.Added added = addedBy(task);
            if (added == null) {
                return true;
            }
            long from = toSkip[0];
            toSkip[0] = Math.max(0, from - added.count());
            return from >= added.count() || visitFiles(job, task, added.list(), from, visitor);
        });
    }

    private boolean visitFiles(JobRow job, TaskRow task, URI list, long first, Visitor<ResultPart> visitor)
            throws IOException {
        try {
            return TaskFiles.visit(
                    storage, requireNonNull(task.output()), list, first, file -> visitor.visit(published(job, file)));
        } catch (NoSuchFileException lost) {
            if (storage.stat(list).isPresent()) {
                throw lost;
            }
            throw listIsGone("files", Locations.display(list));
        }
    }

    private static TaskParts.@Nullable Added addedBy(TaskRow task) {
        TaskParts parts = requireNonNull(task.output()).parts();
        return parts == null ? null : parts.added();
    }

    private void visitLastTasks(JobRow job, Visitor<TaskRow> visitor) throws IOException {
        String id = job.status().id();
        int stage = requireNonNull(job.plan()).stages().size();
        for (int from = 0; from < lastTasks(job); from += ROWS_PER_QUERY) {
            List<TaskRow> tasks = store.tasks(id, stage, from, ROWS_PER_QUERY);
            if (tasks.isEmpty()) {
                throw Requests.noSuchJob(id);
            }
            for (TaskRow task : tasks) {
                if (!visitor.visit(task)) {
                    return;
                }
            }
        }
    }

    private static int lastTasks(JobRow job) {
        List<PlanSummary.Stage> stages = requireNonNull(job.plan()).stages();
        return stages.get(stages.size() - 1).tasks();
    }

    /**
     * Returns the next few parts that a running job has finished, from the one with index {@code first} up to the first gap. There are none
     * unless it is a map-only job that writes a stream and does not guess. A new plan may still replace them all.
     */
    public List<ResultPart> finishedParts(String jobId, int first) {
        JobRow job = store.job(jobId).orElseThrow(() -> Requests.noSuchJob(jobId));
        PlanSummary plan = job.plan();
        List<ResultPart> parts = new ArrayList<>();
        if (plan != null
                && plan.stages().size() == 1
                && Boolean.FALSE.equals(plan.guesses())
                && job.spec().output() == null
                && (!job.status().state().ended() || isKept(job))) {
            for (TaskRow task : store.tasks(jobId, 1, first, FINISHED_PER_QUERY)) {
                if (task.output() == null || task.task() != first + parts.size()) {
                    break;
                }
                parts.addAll(partsOf(job, task, plan.stages().get(0).tasks()));
            }
        }
        return parts;
    }

    private List<ResultPart> partsOf(JobRow job, TaskRow task, int tasks) {
        OutputSpec output = job.spec().output();
        OutputSpec.Compression compression = output == null ? OutputSpec.Compression.NONE : output.compression();
        String usualName =
                OutputNames.part(task.task(), tasks, requireNonNull(job.plan()).hadoopNames(), compression);
        try {
            return PartLists.read(storage, requireNonNull(task.output()), usualName).stream()
                    .map(part -> published(job, part))
                    .toList();
        } catch (NoSuchFileException lost) {
            throw listIsGone("parts", String.valueOf(lost.getFile()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ResultPart published(JobRow job, StagedPart part) {
        OutputSpec output = job.spec().output();
        return new ResultPart(
                Locations.display(part.name()),
                output == null ? part.source() : Locations.child(output.directory(), part.name()),
                part.bytes(),
                part.records(),
                part.checksum());
    }

    private static RequestException listIsGone(String what, String list) {
        return new RequestException(
                RequestException.Reason.NOT_FOUND,
                "The list of the result's " + what + ", " + list + ", is gone from the scratch directory."
                        + " Read the job's output directory itself.");
    }

    /** Returns the parts in order from the one with index {@code first}, if they make sense joined into one stream. */
    public List<ResultPart> joinable(String jobId, int first) {
        List<ResultPart> parts = parts(jobId, first, Integer.MAX_VALUE);
        boolean inFolders = parts.stream().anyMatch(part -> part.name().contains("/"));
        if (inFolders || (parts.size() > 1 && parts.get(0).name().endsWith(".parquet"))) {
            throw new RequestException(
                    RequestException.Reason.CONFLICT,
                    "The result of job " + jobId + (inFolders ? " lies in folders" : " is several Parquet files")
                            + ", and cannot be joined into one stream. Read its output directory, or download its"
                            + " parts one by one.");
        }
        return parts;
    }

    private JobRow succeeded(String jobId) {
        JobRow job = store.job(jobId).orElseThrow(() -> Requests.noSuchJob(jobId));
        JobState state = job.status().state();
        if (state != JobState.SUCCEEDED) {
            throw new RequestException(
                    RequestException.Reason.CONFLICT, "Job " + jobId + " is " + state + ", and has no result.");
        }
        if (job.spec().output() == null && !isKept(job)) {
            throw new RequestException(
                    RequestException.Reason.NOT_FOUND,
                    "The result of job " + jobId
                            + " is no longer kept. Give a job an output directory to keep its result.");
        }
        return job;
    }

    private boolean isKept(JobRow ended) {
        Instant cleanUpAt = ended.cleanUpAt();
        return cleanUpAt != null && cleanUpAt.toEpochMilli() > clock.getAsLong();
    }

    public void copy(List<ResultPart> parts, OutputStream out) throws IOException {
        byte[] block = new byte[BLOCK_BYTES];
        for (ResultPart part : parts) {
            copy(part, out, block);
        }
    }

    /** Copies a part as it is stored. A damaged part fails before its last block, so no reader takes it for whole. */
    public void copy(ResultPart part, OutputStream out) throws IOException {
        copy(part, out, new byte[BLOCK_BYTES]);
    }

    private void copy(ResultPart part, OutputStream out, byte[] block) throws IOException {
        try (ObjectReader reader = storage.open(part.location());
                InputStream in = reader.read(0, part.bytes())) {
            CRC32C crc = new CRC32C();
            for (long left = part.bytes(); left > 0; ) {
                int length = in.readNBytes(block, 0, (int) Math.min(block.length, left));
                crc.update(block, 0, length);
                left -= length;
                if (length == 0 || reader.size() != part.bytes() || (left == 0 && crc.getValue() != part.checksum())) {
                    throw new IOException(Locations.display(part.location()) + " has changed since the job wrote it.");
                }
                out.write(block, 0, length);
            }
        }
    }
}
