package dev.fanfold.storage;

/** Makes storages. */
public final class Storages {
    private Storages() {}

    /** Returns a storage for {@code file:} URIs. */
    public static Storage standard() {
        return new FileStorage();
    }
}
