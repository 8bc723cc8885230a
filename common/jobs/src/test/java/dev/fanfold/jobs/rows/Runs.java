package dev.fanfold.jobs.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.runtime.local.LocalJob;
import java.util.function.Supplier;

/** Short ways to run the table jobs. */
final class Runs {
    private Runs() {}

    /** Takes a job's name, and its options as {@code name=value} or, for a flag, {@code name}. */
    static LocalJob job(String name, String... options) {
        LocalJob job = LocalJob.of(name);
        for (String option : options) {
            String[] parts = option.split("=", 2);
            job.param(parts[0], parts.length == 1 ? "true" : parts[1]);
        }
        return job;
    }

    /** Returns the result, which must not depend on how the input is cut. */
    static String text(Supplier<LocalJob> job) {
        String whole = job.get().run().text();
        assertThat(job.get().splitSize(Math.max(9, whole.length() / 5)).run().text())
                .isEqualTo(whole);
        return whole;
    }

    static String failure(LocalJob job) {
        return job.run().failure().message();
    }

    static boolean startedAgain(LocalJob.Result result) {
        return result.status().notes().toString().contains("surveyed all of its input");
    }
}
