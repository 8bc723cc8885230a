package dev.fanfold.coordinator.result;

import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.runtime.coordinator.JobResults;
import dev.fanfold.scheduler.RequestException;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.ResultPart;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.output.OutputNames;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** The way to jobs' results. */
@Service
public class Results {
    private static final long QUICKLY_READ_BYTES = 16 << 20;

    private final Recent<String, Contents> contents = new Recent<>();
    private final Recent<ResultPart, Optional<TableForm>> forms = new Recent<>();
    private final ActiveCoordinator active;
    private final Storage storage;
    private final PartChecks checks;

    Results(ActiveCoordinator active, Storage storage) {
        this.active = active;
        this.storage = storage;
        this.checks = new PartChecks(storage);
    }

    /** Throws a {@link RequestException} if the job has no result, or that has gone as a whole. */
    public Result of(String jobId) throws IOException {
        JobStatus job = active.coordinator().status(jobId);
        requirePresent(job);
        JobResults stored = active.coordinator().results();
        return new Result(job, stored, contents.get(jobId, () -> Contents.of(stored, jobId)), checks, this::formOf);
    }

    /** Returns why a succeeded job's result has gone or been replaced, or null if it may be there. It reads at most one small part. */
    public @Nullable String whyGone(JobStatus job) {
        try {
            requirePresent(job);
            for (ResultPart first : active.coordinator().results().parts(job.id(), 0, 1)) {
                checks.check(first, first.bytes() <= QUICKLY_READ_BYTES);
            }
            return null;
        } catch (RequestException refusal) {
            return switch (refusal.reason()) {
                case NOT_FOUND -> refusal.getMessage();
                case CONFLICT -> "This result has changed. " + refusal.getMessage();
                case BUSY, UNAVAILABLE -> null;
            };
        } catch (IOException | UncheckedIOException cannotTell) {
            return null;
        }
    }

    private void requirePresent(JobStatus job) throws IOException {
        List<ResultPart> first = active.coordinator().results().parts(job.id(), 0, 1);
        URI output = job.output();
        if ((output != null
                        && storage.stat(Locations.child(output, OutputNames.SUCCESS))
                                .isPresent())
                || (!first.isEmpty() && storage.stat(first.get(0).location()).isPresent())) {
            return;
        }
        throw new RequestException(
                RequestException.Reason.NOT_FOUND,
                (output == null ? "The result of job " + job.id() : "The output " + Locations.display(output))
                        + " has been deleted or moved since the job wrote it. Run the job again to get it back.");
    }

    private Optional<TableForm> formOf(JobStatus job, ResultPart part) throws IOException {
        return forms.get(part, () -> {
            try (PartSource content = checks.open(part)) {
                return TableForm.ofPart(part, content, inputDelimiter(job));
            }
        });
    }

    /** A table job may keep the delimiter that it was given. */
    private char inputDelimiter(JobStatus job) {
        return active.store().job(job.id()).stream()
                .flatMap(row -> row.spec().params().getOrDefault("delimiter", List.of()).stream())
                .filter(given -> given.matches("[\\p{ASCII}&&[^\"\\r\\n]]"))
                .map(given -> given.charAt(0))
                .findFirst()
                .orElse(',');
    }
}
