package dev.fanfold.runtime.coordinator;

import dev.fanfold.protocol.JobSpec;
import dev.fanfold.runtime.JobArguments;
import dev.fanfold.runtime.store.StateStore;
import dev.fanfold.scheduler.RequestException;
import dev.fanfold.scheduler.Scheduler;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.row.StoredJob;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What clients can ask of the thread that owns the state. */
final class Requests {
    private final EventLoop loop;
    private final StateStore store;
    private final JobFiles files;

    Requests(EventLoop loop, StateStore store, JobFiles files) {
        this.loop = loop;
        this.store = store;
        this.files = files;
    }

    static RequestException noSuchJob(String id) {
        return new RequestException(RequestException.Reason.NOT_FOUND, "There is no job " + id + ".");
    }

    /** Returns the stored job that a submission repeats. Any thread may ask. */
    Optional<JobRow> earlier(JobSpec spec, @Nullable String requestKey) {
        Optional<JobRow> requested = requestKey == null ? Optional.empty() : store.jobRequested(requestKey);
        String name = spec.name();
        return requested.isPresent() || name == null ? requested : store.jobNamed(name);
    }

    CompletableFuture<Submission> submit(String id, JobSpec spec, @Nullable String requestKey) {
        String outputKey = files.outputKey(spec);
        return post(new Request<>() {
            private String jobId = id;
            private boolean tried;
            private boolean byName;

            /** Whether an earlier job still holds the name depends on how it has ended. */
            @Override
            public boolean readsRows() {
                return spec.name() != null;
            }

            @Override
            void change(Scheduler scheduler) {
                if (tried && store.job(id).isPresent()) {
                    return;
                }
                tried = true;
                Optional<JobRow> live = scheduler.submittedAs(spec.name(), requestKey);
                Optional<JobRow> earlier = live.isPresent() ? live : earlier(spec, requestKey);
                byName = earlier.isPresent()
                        && (requestKey == null
                                || !requestKey.equals(earlier.get().requestKey()));
                if (earlier.isEmpty()) {
                    jobId = id;
                    scheduler.submit(id, spec, requestKey, outputKey);
                } else if (JobArguments.isSameJob(earlier.get().spec(), spec)) {
                    jobId = earlier.get().id();
                } else {
                    String what = byName ? "name" : "request key";
                    throw new RequestException(
                            RequestException.Reason.CONFLICT,
                            "Job " + earlier.get().id() + " has the same " + what
                                    + " but other options, inputs or code. Choose another " + what + ".");
                }
            }

            @Override
            Submission answer(Scheduler scheduler) {
                return new Submission(status(scheduler, jobId), jobId.equals(id), byName);
            }
        });
    }

    CompletableFuture<JobStatus> cancel(String id) {
        return post(new Request<>() {
            @Override
            void change(Scheduler scheduler) {
                scheduler.cancel(id);
            }

            @Override
            JobStatus answer(Scheduler scheduler) {
                JobStatus job = status(scheduler, id);
                if (job.state() == JobState.SUCCEEDED || job.state() == JobState.FAILED) {
                    throw new RequestException(
                            RequestException.Reason.CONFLICT, "Job " + id + " has already ended: " + job.state() + ".");
                }
                return job;
            }
        });
    }

    CompletableFuture<JobStatus> retry(String id) {
        return post(new Request<>() {
            private @Nullable JobRow before;

            @Override
            public boolean readsRows() {
                return true;
            }

            @Override
            void change(Scheduler scheduler) {
                StoredJob stored = store.load(id).orElseThrow(() -> noSuchJob(id));
                requireNameFree(stored.job());
                scheduler.retry(stored, files.outputKey(stored.job().spec()));
                before = stored.job();
            }

            @Override
            JobStatus answer(Scheduler scheduler) {
                // A retry that starts afresh has overwritten the row that led to the earlier run's files.
                if (before != null && store.job(id).orElseThrow().run() > before.run()) {
                    loop.housekeeping().ended(before);
                }
                return status(scheduler, id);
            }
        });
    }

    private void requireNameFree(JobRow retried) {
        String name = retried.spec().name();
        Optional<JobRow> holder = name == null ? Optional.empty() : store.jobNamed(name);
        if (holder.isPresent() && !holder.get().id().equals(retried.id())) {
            throw new RequestException(
                    RequestException.Reason.CONFLICT,
                    "Job " + holder.get().id() + " has been submitted under the name " + name
                            + " since, so a retry would do that work twice.");
        }
    }

    CompletableFuture<JobStatus> releaseResult(String id) {
        return ask(scheduler -> {
            JobRow job = store.job(id).orElseThrow(() -> noSuchJob(id));
            loop.housekeeping().release(job);
            return job.status();
        });
    }

    /** Holds what completes when a job has ended. All who wait for one job share it. */
    record Watch(CompletableFuture<JobStatus> ended) {}

    CompletableFuture<Watch> watch(String id) {
        return ask(scheduler -> {
            JobStatus job = status(scheduler, id);
            return new Watch(job.state().ended() ? CompletableFuture.completedFuture(job) : loop.ending(id));
        });
    }

    JobStatus status(Scheduler scheduler, String id) {
        Optional<JobStatus> live = scheduler.status(id);
        return live.isPresent()
                ? live.get()
                : store.job(id).orElseThrow(() -> noSuchJob(id)).status();
    }

    <T> CompletableFuture<T> ask(Function<Scheduler, T> question) {
        return post(new Request<>() {
            @Override
            T answer(Scheduler scheduler) {
                return question.apply(scheduler);
            }
        });
    }

    private <T> CompletableFuture<T> post(Request<T> request) {
        loop.post(request);
        return request.reply;
    }
}
