package dev.fanfold.coordinator.job;

import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.coordinator.upload.Uploads;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.runtime.coordinator.Coordinator;
import dev.fanfold.runtime.coordinator.Submission;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.Page;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Submits jobs, finds them and waits for them. The rest of a job's life is plain calls on the {@link ActiveCoordinator}. */
@Service
public class JobService {
    private static final Duration MAX_WAIT = Duration.ofSeconds(60);

    /** A waiting client holds a request thread, and some must stay free for other requests. */
    private final Semaphore waiters = new Semaphore(300);

    private final ActiveCoordinator active;
    private final JobSpecs specs;

    public JobService(ActiveCoordinator active, Uploads uploads) {
        this.active = active;
        specs = new JobSpecs(uploads);
    }

    /**
     * Returns once the job is stored.
     *
     * @param requestKey sending the same one again gives the same job
     * @throws RefusedException if the request or its output is refused
     */
    public Submission submit(JobRequest request, @Nullable String requestKey) throws IOException {
        JobSpec spec = specs.of(request);
        String key =
                requestKey == null ? null : JobSpecs.label(requestKey, "Idempotency-Key", Coordinator.MAX_NAME_CHARS);
        return active.coordinator().submit(spec, key);
    }

    /** Returns jobs, newest first. A name that is not blank must be part of theirs, or of that of what they run. */
    public Page<JobStatus> list(@Nullable JobState state, String name, long offset, int limit) {
        Coordinator coordinator = active.coordinator();
        return name.isBlank()
                ? coordinator.jobs(state, offset, limit)
                : coordinator.upToDate(active.store().search(name.strip(), state, offset, limit));
    }

    /** Returns the job when it has ended, and otherwise after at most the given time. */
    public JobStatus awaitEnd(String id, Duration patience) {
        if (patience.isZero() || !waiters.tryAcquire()) {
            return active.coordinator().status(id);
        }
        try {
            return active.coordinator().awaitEnd(id, patience.compareTo(MAX_WAIT) < 0 ? patience : MAX_WAIT);
        } finally {
            waiters.release();
        }
    }
}
