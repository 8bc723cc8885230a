package dev.fanfold.cli.report;

import dev.fanfold.api.unstable.TerminalCodes;
import dev.fanfold.api.unstable.describe.InstalledJobs;
import dev.fanfold.api.unstable.describe.JobDescription.Skips;
import dev.fanfold.cli.command.Printable;
import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.runtime.JobTimes;
import dev.fanfold.runtime.SkipCount;
import dev.fanfold.runtime.Units;
import dev.fanfold.scheduler.status.AttemptTotals;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.StageStatus;
import dev.fanfold.storage.Locations;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job in a few lines. */
public final class Summary {
    /** How much to tell. */
    public enum Detail {
        /** Only what makes the result less than was asked for: a failure, a difference, a notice, skipped records. */
        QUIET,
        NORMAL,
        /** Also the stages. */
        STAGES,
        /** Also Fanfold's own counters and stack traces. */
        VERBOSE
    }

    private static final String OWN_COUNTERS = "fanfold.";

    private final JobStatus job;
    private final String title;
    private final Detail detail;
    private final JobTimes times;
    private final List<String> lines = new ArrayList<>();

    private Summary(JobStatus job, String title, Detail detail) {
        this.title = title;
        this.job = job;
        this.detail = detail;
        this.times = JobTimes.of(job, Instant.now());
    }

    /** Returns the summary with no line break at its end, or an empty text if there is nothing to tell. A title stands in for the job's name. */
    public static String of(JobStatus job, @Nullable String title, Detail detail) {
        return Printable.lines(
                String.join("\n", new Summary(job, title == null ? job.job() : title, detail).describe()));
    }

    public static String state(JobStatus job) {
        return job.state().name().toLowerCase(Locale.ROOT);
    }

    public static String percent(double fraction) {
        return (int) (fraction * 100) + "%";
    }

    /** Returns the time from a job's submission to its end, or to now. */
    public static Duration elapsed(JobStatus job) {
        return JobTimes.of(job, Instant.now()).total();
    }

    /** Returns the end of a sentence on a running job, or nothing if its time left is not known. */
    static String left(JobTimes times) {
        Duration left = times.left();
        return left == null ? "" : ", about " + Units.duration(left) + " left";
    }

    private List<String> describe() {
        Failure failure = job.failure();
        if (failure != null) {
            addFailure(failure);
        } else if (tells(Detail.NORMAL) || job.state() == JobState.CANCELLED) {
            addHeadline();
        }
        if (tells(Detail.STAGES)) {
            addTimes();
            addStages();
        }
        if (tells(failure == null ? Detail.NORMAL : Detail.STAGES)) {
            for (String note : job.notes()) {
                lines.add("  " + note);
            }
            addReuse();
            addFaults(job.attempts());
            addCounters();
        }
        if (failure == null) {
            addNotices();
            addSkipped();
        }
        if (Outcome.differences(job) > 0) {
            lines.add("The check found " + Units.count(Outcome.differences(job), "difference") + ".");
        }
        return lines;
    }

    private boolean tells(Detail least) {
        return detail.compareTo(least) >= 0;
    }

    private void addFailure(Failure failure) {
        String subject = failure.kind() == FailureKind.USAGE ? "" : title + " failed: ";
        lines.add("fanfold: " + subject + TerminalCodes.strip(failure.message()).stripTrailing());
        String trace = failure.trace();
        if (trace != null && (failure.kind() == FailureKind.USER_CODE || tells(Detail.VERBOSE))) {
            lines.add(trace.stripTrailing());
        }
    }

    private void addHeadline() {
        String time = Units.duration(times.total());
        String input = Units.count(job.inputFiles(), "file") + " (" + Units.bytes(job.inputBytes()) + ")";
        lines.add(title
                + switch (job.state()) {
                    case QUEUED -> " has been queued for " + time + ".";
                    case RUNNING, COMMITTING ->
                        " is " + state(job) + ": " + percent(job.progress()) + " after " + time + left(times) + ".";
                    case SUCCEEDED -> " read " + input + " and wrote " + result() + " in " + time + ".";
                    case FAILED, CANCELLED -> " was " + state(job) + " after " + time + ".";
                });
        URI output = job.output();
        if (output != null && job.state() == JobState.SUCCEEDED) {
            long added = job.counters().getOrDefault(Counters.ADDED_FILES, 0L);
            lines.add("  Output: " + Locations.display(output) + " (" + Units.count(job.parts(), "part")
                    + (added == 0 ? "" : " and " + Units.count(added, "other file")) + ")");
        }
    }

    private String result() {
        StageStatus last = job.stages().get(job.stages().size() - 1);
        String bytes = Units.bytes(last.outputBytes());
        return last.outputRecords() == 0 ? bytes : Units.count(last.outputRecords(), "record") + " (" + bytes + ")";
    }

    private void addTimes() {
        if (job.startedAt() != null) {
            lines.add("  Time: " + Units.duration(times.total()) + ", of which " + Units.duration(times.waiting())
                    + " waiting and " + Units.duration(times.running()) + " running.");
        }
    }

    private void addStages() {
        TextTable table = new TextTable().row("STAGE", "TASKS", "RUNNING", "TIME", "RECORDS", "OUTPUT");
        for (StageStatus stage : job.stages()) {
            Instant start = stage.startedAt();
            Instant end = stage.finishedAt();
            table.row(
                    stage.name(),
                    stage.completed() + "/" + stage.tasks(),
                    Integer.toString(stage.running()),
                    start == null || end == null ? "-" : Units.duration(Duration.between(start, end)),
                    Units.number(stage.outputRecords()),
                    Units.bytes(stage.outputBytes()));
        }
        lines.add(table.render("  "));
    }

    private void addReuse() {
        long tasks = job.counters().getOrDefault(Counters.REUSED_TASKS, 0L);
        long units = job.counters().getOrDefault(Counters.REUSED_UNITS, 0L);
        if (tasks > 0) {
            long all =
                    job.stages().stream().skip(1).mapToLong(StageStatus::tasks).sum();
            lines.add("  Reused from earlier runs: " + Units.number(tasks) + " of " + Units.count(all, "task") + ".");
        }
        if (units > 0) {
            lines.add("  Reused from earlier runs: the results of " + Units.count(units, "command") + ".");
        }
        if (tasks + units == 0
                && job.state() == JobState.SUCCEEDED
                && job.counters().containsKey(Counters.EARLIER_RUNS)) {
            lines.add("  Nothing was reused, because " + whyNothingWasReused());
        }
    }

    private String whyNothingWasReused() {
        long redone = job.counters().getOrDefault(Counters.REDONE_TASKS, 0L);
        if (redone > 0) {
            return "the output of " + Units.count(redone, "finished task") + " was not kept, or is damaged."
                    + " A run that succeeds without --resume keeps no maps' output.";
        }
        return job.counters().getOrDefault(Counters.INPUT_CHANGED, 0L) > 0
                ? "the input has changed, and no kept result is of the input as it is now."
                : "earlier runs have kept no result that can be used again.";
    }

    private void addFaults(AttemptTotals attempts) {
        List<String> faults = new ArrayList<>();
        addIfAny(faults, attempts.failed(), "failed attempt");
        addIfAny(faults, attempts.lost(), "lost attempt");
        addIfAny(faults, attempts.backups(), "backup attempt");
        addIfAny(faults, attempts.recomputed(), "recomputed task");
        if (!faults.isEmpty()) {
            lines.add("  On the way: " + String.join(", ", faults) + ".");
        }
    }

    private static void addIfAny(List<String> faults, long count, String noun) {
        if (count > 0) {
            faults.add(Units.count(count, noun));
        }
    }

    private void addCounters() {
        for (Map.Entry<String, Long> counter : job.counters().entrySet()) {
            String name = counter.getKey();
            boolean routine =
                    counter.getValue() == 0 || name.startsWith(OWN_COUNTERS) || name.startsWith(Counters.HINT);
            if (!isNotice(counter) && (tells(Detail.VERBOSE) || !routine)) {
                lines.add("  " + describe(counter));
            }
        }
    }

    private void addNotices() {
        for (Map.Entry<String, Long> counter : job.counters().entrySet()) {
            if (isNotice(counter)) {
                lines.add(describe(counter));
            }
        }
    }

    private boolean isNotice(Map.Entry<String, Long> counter) {
        return job.state() == JobState.SUCCEEDED && Counters.isNotice(counter.getKey(), counter.getValue());
    }

    private static String describe(Map.Entry<String, Long> counter) {
        return counter.getKey() + ": " + Units.number(counter.getValue());
    }

    private void addSkipped() {
        long skipped = job.counters().getOrDefault(Counters.BAD_RECORDS, 0L);
        if (skipped > 0) {
            Skips own = InstalledJobs.skipsOf(job.job());
            lines.add("Skipped " + SkipCount.records(job.job(), skipped) + (own == null ? "" : own.remark()) + ":");
        }
        for (String record : job.skipped()) {
            lines.add("  " + record.replace("\n", "\n    "));
        }
        if (SkipCount.unlisted(job) > 0) {
            lines.add("  and " + Units.number(SkipCount.unlisted(job)) + " more");
        }
    }
}
