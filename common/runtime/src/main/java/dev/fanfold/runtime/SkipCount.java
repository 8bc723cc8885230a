package dev.fanfold.runtime;

import dev.fanfold.api.unstable.describe.InstalledJobs;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.protocol.Counters;
import dev.fanfold.scheduler.status.JobStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a job has left out of its result, in the job's own words. */
public final class SkipCount {
    private SkipCount() {}

    /** Returns a phrase such as {@code 1 damaged file and 3 bad records}, or null if nothing was skipped. */
    public static @Nullable String of(JobStatus job) {
        long files = job.counters().getOrDefault(Counters.DAMAGED_FILES, 0L);
        long records = job.counters().getOrDefault(Counters.BAD_RECORDS, 0L);
        List<String> counts = new ArrayList<>();
        if (files > 0) {
            counts.add(Units.count(files, "damaged file"));
        }
        if (records > 0) {
            counts.add(records(job.job(), records));
        }
        return counts.isEmpty() ? null : String.join(" and ", counts);
    }

    /** Returns how many skipped records and files the job's status has no room to name. */
    public static long unlisted(JobStatus job) {
        Map<String, Long> counters = job.counters();
        return counters.getOrDefault(Counters.DAMAGED_FILES, 0L)
                + counters.getOrDefault(Counters.BAD_RECORDS, 0L)
                - job.skipped().size();
    }

    /** Counts what a job takes for its records, which for {@code each} are its commands. */
    public static String records(String job, long count) {
        JobDescription.Skips own = InstalledJobs.skipsOf(job);
        return Units.count(count, own == null ? "bad record" : own.noun());
    }
}
