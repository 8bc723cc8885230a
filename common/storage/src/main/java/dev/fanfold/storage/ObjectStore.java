package dev.fanfold.storage;

import java.io.IOException;

/** The service that gives the storage of {@code s3:} URIs. */
public interface ObjectStore {
    /** Connects as the environment says. Unsigned requests can only read public buckets. */
    Storage connect(boolean signed) throws IOException;
}
