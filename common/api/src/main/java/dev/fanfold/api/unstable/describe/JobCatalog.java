package dev.fanfold.api.unstable.describe;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Jobs that are found by a short name. {@link InstalledJobs} holds the catalog in use. */
public interface JobCatalog {
    /** Returns the names in the order in which help lists them, and loads no job. */
    List<String> names();

    /** Returns the job of this name, or null if there is none. */
    @Nullable
    JobDescription find(String name);
}
