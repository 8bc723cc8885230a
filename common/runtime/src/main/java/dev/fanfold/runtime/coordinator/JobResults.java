package dev.fanfold.runtime.coordinator;

import static java.util.Objects.requireNonNull;

import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.protocol.TaskOutput;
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
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.zip.CRC32C;

/** Reads what succeeded jobs have written. Methods throw {@link RequestException} if there is no such result. */
public final class JobResults {
    private static final int ROWS_PER_QUERY = 1000;
    private static final int BLOCK_BYTES = 128 << 10;

    private final StateStore store;
    private final Storage storage;
    private final LongSupplier clock;

    JobResults(StateStore store, Storage storage, LongSupplier clock) {
        this.store = store;
        this.storage = storage;
        this.clock = clock;
    }

    /** Returns the parts in order. */
    public List<ResultPart> parts(String jobId) {
        return parts(jobId, 0, Integer.MAX_VALUE);
    }

    /** Returns at most {@code limit} parts in order, from the one with index {@code first}. */
    public List<ResultPart> parts(String jobId, int first, int limit) {
        JobRow job = succeeded(jobId);
        PlanSummary plan = requireNonNull(job.plan());
        OutputSpec output = job.spec().output();
        OutputSpec.Compression compression = output == null ? OutputSpec.Compression.NONE : output.compression();
        int count = job.status().parts();
        int end = (int) Math.min(count, (long) first + limit);
        List<ResultPart> parts = new ArrayList<>();
        for (int from = first; from < end; from += ROWS_PER_QUERY) {
            for (TaskRow task : store.tasks(jobId, plan.stages().size(), from, Math.min(ROWS_PER_QUERY, end - from))) {
                TaskOutput part = requireNonNull(task.output());
                String name = OutputNames.part(task.task(), count, plan.hadoopNames(), compression);
                URI location = output == null ? part.location() : Locations.child(output.directory(), name);
                parts.add(new ResultPart(name, location, part.bytes(), part.records(), part.checksum()));
            }
        }
        if (parts.size() < end - first) {
            throw Requests.noSuchJob(jobId);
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
        Instant cleanUpAt = job.cleanUpAt();
        if (job.spec().output() == null && (cleanUpAt == null || cleanUpAt.toEpochMilli() <= clock.getAsLong())) {
            throw new RequestException(
                    RequestException.Reason.NOT_FOUND,
                    "The result of job " + jobId
                            + " is no longer kept. Give a job an output directory to keep its result.");
        }
        return job;
    }

    /** Copies all parts in order. */
    public void copy(String jobId, OutputStream out) throws IOException {
        byte[] block = new byte[BLOCK_BYTES];
        for (ResultPart part : parts(jobId)) {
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
