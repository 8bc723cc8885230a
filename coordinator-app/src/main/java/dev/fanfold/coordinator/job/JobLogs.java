package dev.fanfold.coordinator.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.runtime.store.AttemptFilter;
import dev.fanfold.runtime.store.StateStore;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.StageStatus;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Reads what a job's attempts logged. */
@Service
public class JobLogs {
    private static final int BATCH = 500;

    private final ActiveCoordinator active;
    private final Storage storage;

    public JobLogs(ActiveCoordinator active, Storage storage) {
        this.active = active;
        this.storage = storage;
    }

    /** Writes every log of one stage or of all, each under a line that names its attempt. */
    public void copy(String jobId, @Nullable Integer stage, OutputStream out) throws IOException {
        List<StageStatus> stages = active.coordinator().status(jobId).stages();
        StateStore store = active.store();
        List<AttemptStatus> batch;
        long offset = 0;
        do {
            batch = store.attempts(jobId, stage, AttemptFilter.WITH_LOG, offset, BATCH)
                    .items();
            for (AttemptStatus attempt : batch) {
                out.write(heading(attempt, stages).getBytes(UTF_8));
                byte[] log = read(requireNonNull(attempt.log()));
                out.write(log);
                if (log.length > 0 && log[log.length - 1] != '\n') {
                    out.write('\n');
                }
            }
            offset += batch.size();
        } while (batch.size() == BATCH);
    }

    /** Returns one log, whose size the worker has bounded, or a line that says why it cannot be read. */
    public byte[] read(URI log) {
        try {
            return storage.readAll(log);
        } catch (IOException e) {
            return ("(This log cannot be read: " + LocalFiles.reason(e) + ".)\n").getBytes(UTF_8);
        }
    }

    private static String heading(AttemptStatus attempt, List<StageStatus> stages) {
        AttemptId id = attempt.id();
        String stage = id.stage() < stages.size() ? stages.get(id.stage()).name() : "stage " + id.stage();
        return "== " + stage + " task " + id.task() + ", version " + id.version() + ", on "
                + requireNonNullElse(attempt.worker(), "no worker") + ": "
                + attempt.state().name().toLowerCase(Locale.ROOT) + " ==\n";
    }
}
