package dev.fanfold.scheduler.row;

import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.scheduler.status.AttemptStatus;
import java.time.Instant;
import java.util.List;

/**
 * One transaction, to be applied in the order of these lists. Each row is inserted or replaced by its key, and is in
 * its list once.
 *
 * @param staleReports each sets {@link AttemptStatus#staleReportAt} if that attempt exists and is {@linkplain
 *     AttemptState#abandoned abandoned}, and otherwise does nothing
 * @param deletedJobs the ids of jobs that go, with their tasks and attempts
 */
public record Changes(
        List<JobRow> jobs,
        List<TaskRow> tasks,
        List<AttemptStatus> attempts,
        List<StaleReport> staleReports,
        List<String> deletedJobs) {

    /** A result that came from an attempt that was no longer live. */
    public record StaleReport(AttemptId attempt, Instant at) {}
}
