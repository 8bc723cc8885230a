package dev.fanfold.coordinator.watch;

import static java.util.Objects.requireNonNullElse;

import dev.fanfold.cluster.startup.ProcessExit;
import dev.fanfold.cluster.watch.LogContext;
import dev.fanfold.cluster.watch.ProblemLog;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.runtime.coordinator.CoordinatorListener;
import dev.fanfold.runtime.store.FencedException;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.springframework.stereotype.Component;

/** Turns what the coordinator does into metrics and log lines. */
@Component
class CoordinatorEvents implements CoordinatorListener {
    private static final Logger log = LoggerFactory.getLogger(CoordinatorEvents.class);

    private final ProblemLog problems = new ProblemLog(log);
    private final ProcessExit exit;
    private final Map<AttemptState, Timer> attemptTimes = new EnumMap<>(AttemptState.class);
    private final Map<JobState, Counter> endedJobs = new EnumMap<>(JobState.class);
    private final Counter retries;
    private final Counter backups;
    private final Counter expiries;
    private final Counter staleReports;
    private final Timer commits;

    CoordinatorEvents(MeterRegistry meters, ProcessExit exit) {
        this.exit = exit;
        for (AttemptState state : AttemptState.values()) {
            if (!state.live()) {
                attemptTimes.put(state, attemptTimer(meters, state));
            }
        }
        for (JobState state : JobState.values()) {
            if (state.ended()) {
                endedJobs.put(
                        state,
                        Counter.builder("fanfold.jobs.ended")
                                .description("Jobs that have ended")
                                .tag("state", tag(state))
                                .register(meters));
            }
        }
        retries = counter(
                meters, "fanfold.attempts.retries", "Ended attempts that followed an earlier one of their task");
        backups =
                counter(meters, "fanfold.attempts.backups", "Ended attempts that were started to overtake a straggler");
        expiries = counter(meters, "fanfold.leases.expired", "Attempts that were lost with their worker");
        staleReports =
                counter(meters, "fanfold.reports.stale", "Results that came from an attempt that was no longer live");
        commits = Timer.builder("fanfold.commits")
                .description("Durable transactions")
                .register(meters);
    }

    @Override
    public void jobChanged(JobStatus job) {
        Counter ended = endedJobs.get(job.state());
        if (ended != null) {
            ended.increment();
        }
        Failure failure = job.failure();
        LogContext.withJob(
                job.id(),
                () -> log.atLevel(ended != null || job.state() == JobState.QUEUED ? Level.INFO : Level.DEBUG)
                        .log(
                                "{} is {}{}",
                                LogContext.oneLine(job.job()),
                                job.state(),
                                failure == null ? "" : ": " + failure.kind()));
    }

    @Override
    public void attemptEnded(AttemptStatus attempt) {
        Timer timer = attemptTimes.get(attempt.state());
        if (timer != null && attempt.startedAt() != null && attempt.finishedAt() != null) {
            timer.record(Duration.between(attempt.startedAt(), attempt.finishedAt()));
        }
        if (attempt.retry()) {
            retries.increment();
        }
        if (attempt.backup()) {
            backups.increment();
        }
        if (attempt.state() == AttemptState.LOST) {
            expiries.increment();
        }
        // An attempt's message may quote a command line or a record, so it stays behind the token.
        Level level = attempt.irregular() && attempt.state() != AttemptState.CANCELLED ? Level.INFO : Level.DEBUG;
        if (log.isEnabledForLevel(level)) {
            LogContext.with(
                    attempt.id(),
                    () -> log.atLevel(level)
                            .log(
                                    "The attempt is {} (worker {})",
                                    attempt.state(),
                                    requireNonNullElse(attempt.worker(), "unknown")));
        }
    }

    @Override
    public void staleReport(AttemptId attempt) {
        staleReports.increment();
        LogContext.with(attempt, () -> log.info("Ignored a report from an attempt that is no longer live"));
    }

    @Override
    public void batchCommitted(int events, Duration took) {
        commits.record(took);
    }

    @Override
    public void problem(String what, Throwable cause) {
        problems.warn(what, cause);
    }

    @Override
    public void halted(Throwable cause) {
        if (cause instanceof FencedException) {
            // The election sees the new term too, and makes this process a standby.
            log.warn("{}", cause.getMessage());
        } else {
            log.error("The coordinator has failed and will exit. A new one resumes from the database.", cause);
            exit.request(1);
        }
    }

    private static Timer attemptTimer(MeterRegistry meters, AttemptState state) {
        return Timer.builder("fanfold.attempts")
                .description("How long attempts ran")
                .tag("state", tag(state))
                .serviceLevelObjectives(
                        Duration.ofMillis(100),
                        Duration.ofSeconds(1),
                        Duration.ofSeconds(10),
                        Duration.ofMinutes(1),
                        Duration.ofMinutes(10),
                        Duration.ofHours(1))
                .register(meters);
    }

    private static Counter counter(MeterRegistry meters, String name, String description) {
        return Counter.builder(name).description(description).register(meters);
    }

    private static String tag(Enum<?> state) {
        return state.name().toLowerCase(Locale.ROOT);
    }
}
