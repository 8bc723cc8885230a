package dev.fanfold.storage;

/** Makes storages. */
public final class Storages {
    private Storages() {}

    /** Returns a storage for {@code file:} and {@code s3:} URIs. S3 is set up, from the environment, on first use. */
    public static Storage standard() {
        return new RoutingStorage();
    }
}
