package dev.fanfold.api.unstable.describe;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The jobs of all catalogs on the class path. */
public final class InstalledJobs {
    private static final List<JobCatalog> CATALOGS = new ArrayList<>();

    static {
        for (JobCatalog catalog : ServiceLoader.load(JobCatalog.class, JobCatalog.class.getClassLoader())) {
            CATALOGS.add(catalog);
        }
    }

    private InstalledJobs() {}

    public static List<String> names() {
        List<String> names = new ArrayList<>();
        for (JobCatalog catalog : CATALOGS) {
            names.addAll(catalog.names());
        }
        return names;
    }

    /** Returns the job of this name, or null if there is none. No other job is loaded. */
    public static @Nullable JobDescription find(String name) {
        for (JobCatalog catalog : CATALOGS) {
            JobDescription job = catalog.find(name);
            if (job != null) {
                return job;
            }
        }
        return null;
    }

    /** Loads every job. */
    public static List<JobDescription> all() {
        return names().stream().map(name -> requireNonNull(find(name))).toList();
    }
}
