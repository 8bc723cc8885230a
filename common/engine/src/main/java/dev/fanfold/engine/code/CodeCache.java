package dev.fanfold.engine.code;

import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.task.Residents;
import dev.fanfold.protocol.Attachment;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;

/** Keeps attachments by their content, and class loaders by their job, so that no job sees another's static state. */
public final class CodeCache implements Closeable {
    private static final int IDLE_COPIES = 16;
    private static final int IDLE_JOBS = 4;

    private final Storage storage;
    private final Path scratch;
    private final SharedCache<LocalCopy> copies = new SharedCache<>(IDLE_COPIES);
    private final SharedCache<JobCode> jobs = new SharedCache<>(IDLE_JOBS);

    public CodeCache(Storage storage, Path scratch) {
        this.storage = storage;
        this.scratch = scratch;
    }

    /** Returns a job's code, until the loan is closed. */
    public Loan<JobCode> borrow(String jobId, JobSpec spec) {
        try {
            return jobs.borrow(jobId, () -> new JobCode(jobId, spec, this::copyOf, new Residents(scratch)));
        } catch (IOException e) {
            throw TaskFailure.storage(e);
        }
    }

    /** Drops a job's code, unless it is on loan. */
    public void unload(String jobId) throws IOException {
        jobs.evict(jobId);
    }

    @Override
    public void close() throws IOException {
        try (copies) {
            jobs.close();
        }
    }

    private Loan<LocalCopy> copyOf(Attachment attachment) throws IOException {
        String key = attachment.sha256() + "/" + attachment.name();
        return copies.borrow(key, () -> LocalCopy.download(storage, attachment, scratch));
    }
}
