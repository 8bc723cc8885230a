package dev.fanfold.runtime.coordinator;

import dev.fanfold.runtime.store.StateStore;
import dev.fanfold.scheduler.JobRun;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.storage.served.Grant;
import dev.fanfold.storage.served.PrivateFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The grants of the live jobs. They follow the store, which has a job's row before any of its tasks is sent. */
final class LiveGrants {
    private final StateStore store;
    private final StoredJobFiles files;
    private Map<String, Known> byJobId = Map.of();

    private record Known(int run, Grant grant) {}

    LiveGrants(StateStore store, StoredJobFiles files) {
        this.store = store;
        this.files = files;
    }

    synchronized List<Grant> current(PrivateFiles privateFiles) {
        Map<String, Known> live = new HashMap<>();
        // In this order, a job that starts between the two queries is in both.
        for (JobState state : List.of(JobState.QUEUED, JobState.RUNNING)) {
            for (JobStatus job : store.jobs(state, 0, Integer.MAX_VALUE).items()) {
                store.job(job.id()).ifPresent(row -> live.put(row.id(), grantOf(row, privateFiles)));
            }
        }
        byJobId = live;
        return live.values().stream().map(Known::grant).toList();
    }

    private Known grantOf(JobRow row, PrivateFiles privateFiles) {
        Known known = byJobId.get(row.id());
        return known != null && known.run() == row.run()
                ? known
                : new Known(row.run(), files.grant(JobRun.of(row), privateFiles));
    }
}
