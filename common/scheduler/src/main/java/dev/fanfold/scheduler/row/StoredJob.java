package dev.fanfold.scheduler.row;

import dev.fanfold.scheduler.status.AttemptStatus;
import java.util.List;

/** A job with all of its task rows and its {@linkplain AttemptState#live live} attempts, each in any order. */
public record StoredJob(JobRow job, List<TaskRow> tasks, List<AttemptStatus> liveAttempts) {}
