package dev.fanfold.storage.compression;

import java.io.IOException;

/** A compressed file is truncated or damaged, so that reading it again cannot help. */
public final class DamagedDataException extends IOException {
    DamagedDataException(String message, IOException cause) {
        super(message, cause);
    }
}
