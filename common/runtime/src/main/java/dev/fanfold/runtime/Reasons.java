package dev.fanfold.runtime;

import dev.fanfold.storage.LocalFiles;
import java.io.IOException;

/** Words for failures in storage, which libraries below it may also report unchecked. */
public final class Reasons {
    private Reasons() {}

    public static String of(Exception failure) {
        return failure instanceof IOException io ? LocalFiles.reason(io) : failure.toString();
    }
}
