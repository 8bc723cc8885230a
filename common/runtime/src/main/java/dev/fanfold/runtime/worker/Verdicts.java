package dev.fanfold.runtime.worker;

import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Blame;
import dev.fanfold.protocol.message.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a harmed worker says of the attempts that it holds.
 *
 * @param replaceable whether tasks can be tried again in a new process, which is not so in a local run
 * @param hasOnly tells whether nothing of any job but the given one is left in the process from earlier tasks
 */
record Verdicts(String worker, Harm harm, boolean replaceable, Predicate<String> hasOnly) {
    /**
     * Returns a report for each held attempt, the blamed ones first.
     *
     * @param latest the last attempt of each job that has run here, to name a culprit that runs no task just now
     */
    List<Report> on(List<Execution> held, List<AttemptId> latest) {
        List<Execution> running = held.stream().filter(Execution::hasStarted).toList();
        List<Report> reports = new ArrayList<>();
        List<Report> handedBack = new ArrayList<>();
        for (Execution execution : held) {
            AttemptId attempt = execution.message.attempt();
            Blame blame = running.contains(execution) ? blameOf(execution, running) : null;
            if (blame == null) {
                handedBack.add(new Report.Finished(attempt, worker, new TaskResult.Stopped(), 0));
            } else {
                TaskResult failure = harm.failure(execution.control.place(), execution.trace());
                reports.add(new Report.Finished(attempt, worker, failure, execution.runMillis(), blame));
            }
        }
        for (AttemptId attempt : latest) {
            if (reports.isEmpty() && isCulprit(attempt)) {
                reports.add(new Report.Finished(attempt, worker, harm.failure("", null), 0, Blame.CULPRIT));
            }
        }
        reports.addAll(handedBack);
        return reports;
    }

    private boolean isCulprit(AttemptId attempt) {
        return !replaceable || attempt.jobId().equals(harm.culprit());
    }

    private @Nullable Blame blameOf(Execution execution, List<Execution> running) {
        AttemptId attempt = execution.message.attempt();
        if (isCulprit(attempt)) {
            return Blame.CULPRIT;
        }
        if (harm.culprit() != null) {
            return null;
        }
        boolean oneJob = hasOnly.test(attempt.jobId())
                && running.stream()
                        .allMatch(other -> other.message.attempt().jobId().equals(attempt.jobId()));
        if (oneJob && execution.message.alone()) {
            return Blame.CULPRIT;
        }
        return oneJob && running.size() > 1 && harm instanceof Harm.OutOfMemory ? Blame.CROWD : Blame.SUSPECT;
    }
}
