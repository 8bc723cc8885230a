package dev.fanfold.api.unstable.describe;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The built-in jobs, or none if their module is not on the class path, as it need not be for a user's own tests. */
public final class InstalledJobs {
    /** Found by name, since a service loader opens every jar, which would be a tenth of a small job's time. */
    private static final @Nullable JobCatalog CATALOG = load("dev.fanfold.jobs.BuiltInJobs");

    private InstalledJobs() {}

    public static List<String> names() {
        return CATALOG == null ? List.of() : CATALOG.names();
    }

    /** Returns the job of this name, or null if there is none. No other job is loaded. */
    public static @Nullable JobDescription find(String name) {
        return CATALOG == null ? null : CATALOG.find(name);
    }

    /** Loads every job. */
    public static List<JobDescription> all() {
        return names().stream().map(name -> requireNonNull(find(name))).toList();
    }

    private static @Nullable JobCatalog load(String name) {
        try {
            return Class.forName(name)
                    .asSubclass(JobCatalog.class)
                    .getConstructor()
                    .newInstance();
        } catch (ClassNotFoundException absent) {
            return null;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot load " + name, e);
        }
    }

    /** Returns how a job speaks of what it skips, or null if it has no words of its own. */
    public static JobDescription.@Nullable Skips skipsOf(String name) {
        JobDescription job = find(name);
        return job == null ? null : job.skips();
    }
}
