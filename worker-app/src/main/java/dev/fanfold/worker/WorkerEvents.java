package dev.fanfold.worker;

import dev.fanfold.cluster.watch.LogContext;
import dev.fanfold.cluster.watch.ProblemLog;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.runtime.worker.WorkerListener;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.springframework.stereotype.Component;

/** Turns what the worker does into metrics and log lines. */
@Component
class WorkerEvents implements WorkerListener {
    private static final Logger log = LoggerFactory.getLogger(WorkerEvents.class);

    /** A job of many tiny tasks would otherwise spend its time on log lines. */
    private static final Duration WORTH_A_LINE = Duration.ofSeconds(1);

    private final ProblemLog problems = new ProblemLog(log);
    private final Meter.MeterProvider<Timer> taskTimes;
    private final Tether tether;

    WorkerEvents(MeterRegistry meters, Tether tether) {
        this.tether = tether;
        taskTimes = Timer.builder("fanfold.worker.tasks")
                .description("How long attempts ran here")
                .withRegistry(meters);
    }

    @Override
    public void started(AttemptId attempt) {
        tether.taskStarted();
        LogContext.enter(attempt);
        log.debug("Started");
    }

    @Override
    public void finished(AttemptId attempt, TaskResult result, Duration took) {
        tether.taskEnded(result);
        String outcome = outcomeOf(result);
        taskTimes.withTag("outcome", outcome).record(took);
        // A failure's message may quote a command line or a record, so it goes only to the coordinator.
        boolean routine = outcome.equals("completed") && took.compareTo(WORTH_A_LINE) < 0;
        String kind = result instanceof TaskResult.Failed failed ? " (" + failed.kind() + ")" : "";
        LogContext.with(
                attempt,
                () -> log.atLevel(routine ? Level.DEBUG : Level.INFO)
                        .log("Ended as {}{} after {} ms", outcome, kind, took.toMillis()));
    }

    @Override
    public void problem(String what, Throwable cause) {
        problems.warn(what, cause);
    }

    private static String outcomeOf(TaskResult result) {
        if (result instanceof TaskResult.Failed) {
            return "failed";
        }
        if (result instanceof TaskResult.LostInput) {
            return "lost_input";
        }
        return result instanceof TaskResult.Stopped ? "stopped" : "completed";
    }
}
