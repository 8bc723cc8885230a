package dev.fanfold.page;

import dev.fanfold.api.unstable.TerminalCodes;
import dev.fanfold.page.chart.Look;
import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.runtime.JobTimes;
import dev.fanfold.runtime.SkipCount;
import dev.fanfold.runtime.Units;
import dev.fanfold.runtime.store.AttemptFilter;
import dev.fanfold.scheduler.status.AttemptTotals;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.WorkerStatus;
import dev.fanfold.storage.Locations;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.thymeleaf.util.StringUtils;

/** How the templates word things, at one moment. All of it is plain text, which the templates escape. */
public final class Format {
    private static final String NOTHING = "–";
    private static final int MAX_LINE_CHARS = 160;
    private static final DateTimeFormatter MOMENT = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final Instant now;

    private final boolean alone;

    public Format(Instant now) {
        this(now, false);
    }

    private Format(Instant now, boolean alone) {
        this.now = now;
        this.alone = alone;
    }

    /** Returns the wording of a page that stands alone. It has no other page to link to, and is read at any later time. */
    static Format alone(Instant now) {
        return new Format(now, true);
    }

    public String number(long value) {
        return Units.number(value);
    }

    public String count(long value, String noun) {
        return Units.count(value, noun);
    }

    public String bytes(long bytes) {
        return Units.bytes(bytes);
    }

    /** Rounds down, so that only what is complete shows 100. */
    public int percent(double share) {
        return (int) (share * 100);
    }

    public String duration(Duration duration) {
        return Units.duration(duration);
    }

    /** Returns how long something took, or has taken so far. */
    public String between(@Nullable Instant start, @Nullable Instant end) {
        return start == null ? NOTHING : duration(Duration.between(start, Objects.requireNonNullElse(end, now)));
    }

    public JobTimes times(JobStatus job) {
        return JobTimes.of(job, now);
    }

    /** Returns a job's whole time, as {@code fanfold status} does. */
    public String time(JobStatus job) {
        return duration(times(job).total());
    }

    public @Nullable String skipped(JobStatus job) {
        return SkipCount.of(job);
    }

    public long unlistedSkips(JobStatus job) {
        return SkipCount.unlisted(job);
    }

    public String moment(Instant instant) {
        return MOMENT.format(instant);
    }

    public String ago(Instant instant) {
        if (alone) {
            return moment(instant);
        }
        Duration age = Duration.between(instant, now);
        return Stream.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS)
                .filter(unit -> age.compareTo(unit.getDuration()) >= 0)
                .findFirst()
                .map(unit -> duration(age.truncatedTo(unit)) + " ago")
                .orElse("just now");
    }

    public String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    public String label(Enum<?> constant) {
        if (constant instanceof AttemptFilter filter) {
            return switch (filter) {
                case ALL -> "All attempts";
                case IRREGULAR -> "Repeated or stopped";
                case WITH_LOG -> "With a log";
            };
        }
        return StringUtils.capitalize(word(constant));
    }

    public String cause(FailureKind kind) {
        return switch (kind) {
            case USAGE -> "The job cannot run as it was submitted";
            case BAD_INPUT -> "The job met input that it cannot read";
            case USER_CODE -> "The job's own code failed";
            case TIMEOUT -> "A task stopped making progress";
            case ENVIRONMENT -> "A worker or the storage failed";
        };
    }

    public String title(JobStatus job) {
        return Objects.requireNonNullElse(job.name(), job.program());
    }

    public String task(JobStatus job, AttemptId attempt) {
        // A retry that starts afresh forgets the stages, but not their attempts.
        String stage = attempt.stage() < job.stages().size()
                ? job.stages().get(attempt.stage()).name()
                : "stage " + attempt.stage();
        return attempt.stage() == 0 ? stage : stage + " task " + attempt.task();
    }

    public @Nullable String link(AttemptId attempt) {
        return taskLink(attempt.jobId(), attempt.stage(), attempt.task());
    }

    public @Nullable String taskLink(String jobId, int stage, int task) {
        return jobLink(jobId, "/tasks/" + stage + "/" + task);
    }

    /** Returns the address of a page below a job's, or null if there are no other pages. */
    public @Nullable String jobLink(String jobId, String rest) {
        return alone ? null : "/ui/jobs/" + jobId + rest;
    }

    public String colour(int stage) {
        return Look.colourOf(stage);
    }

    public String location(URI location) {
        return Locations.display(location);
    }

    public String firstLine(@Nullable String text) {
        String line = text == null
                ? ""
                : TerminalCodes.strip(text).lines().findFirst().orElse("");
        return line.length() <= MAX_LINE_CHARS
                ? line
                : line.substring(0, line.offsetByCodePoints(MAX_LINE_CHARS, -1)) + "…";
    }

    public String plain(List<String> lines) {
        return TerminalCodes.strip(String.join("\n", lines));
    }

    /** Returns the input that finished tasks have read, over the job's running time. */
    public String readRate(JobStatus job) {
        Long read = job.counters().get(Counters.INPUT_BYTES);
        return read == null
                ? NOTHING
                : bytes(Math.round(
                                read * 1000.0 / Math.max(1, times(job).running().toMillis()))) + "/s";
    }

    public String troubles(AttemptTotals totals) {
        return String.join(
                " · ",
                number(totals.failed()) + " failed",
                number(totals.lost()) + " lost",
                count(totals.backups(), "backup"),
                number(totals.recomputed()) + " recomputed",
                count(totals.staleReports(), "stale report"));
    }

    public List<String> jobIds(WorkerStatus worker) {
        return worker.running().stream()
                .map(AttemptId::jobId)
                .distinct()
                .sorted()
                .toList();
    }
}
