package dev.fanfold.api;

import java.util.List;

/** Jobs that are found by a short name. Fanfold loads catalogs with {@link java.util.ServiceLoader}. */
public interface JobCatalog {
    List<String> names();

    /** Returns a new instance of the job with one of the {@link #names}. */
    Job create(String name);
}
