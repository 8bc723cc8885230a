package dev.fanfold.coordinator.result;

import dev.fanfold.runtime.coordinator.JobResults;
import dev.fanfold.scheduler.status.ResultPart;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What a result consists of, by its tasks' reports.
 *
 * @param first the part that the result starts with: the first that has a record, if any has
 * @param uniform whether all parts with records are {@linkplain #areAlike alike}, as those of one table are
 * @param files how many files the tasks added beside the parts
 */
public record Contents(@Nullable ResultPart first, long records, boolean uniform, long files) {
    static Contents of(JobResults results, String jobId) throws IOException {
        Contents[] seen = {new Contents(null, 0, true, results.countFiles(jobId))};
        results.visitParts(jobId, part -> {
            seen[0] = seen[0].with(part);
            return true;
        });
        return seen[0];
    }

    private Contents with(ResultPart part) {
        if (first == null || (records == 0 && part.records() > 0)) {
            return new Contents(part, part.records(), true, files);
        }
        return new Contents(
                first, records + part.records(), uniform && (part.records() == 0 || areAlike(first, part)), files);
    }

    /** Returns whether the added files are the whole result, and the parts hold nothing. */
    public boolean isOnlyFiles() {
        return files > 0 && records == 0;
    }

    /** Returns whether two parts' paths differ only in their numbers and in the values of partitions. */
    static boolean areAlike(ResultPart one, ResultPart other) {
        return pattern(one).equals(pattern(other));
    }

    private static String pattern(ResultPart part) {
        return part.name().replaceAll("=[^/]*+/|[-\\d]++(?=[^/]*+$)", "/");
    }
}
