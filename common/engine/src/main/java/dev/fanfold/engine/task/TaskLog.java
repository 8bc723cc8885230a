package dev.fanfold.engine.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;

/** The end of what an execution logs. Thread-safe. */
public final class TaskLog {
    private static final int KEPT_CHARS = 64 << 10;

    private final StringBuilder text = new StringBuilder();
    private long droppedChars;

    /** Adds text, and a line end if it has none. */
    public synchronized void append(String more) {
        text.append(more).append(more.endsWith("\n") ? "" : "\n");
        if (text.length() > 2 * KEPT_CHARS) {
            trim();
        }
    }

    /** Returns how many characters have been logged, the dropped ones included. */
    public synchronized long length() {
        return droppedChars + text.length();
    }

    /** Stores the log as it is now unless it is empty, and returns whether it did. Logging goes on meanwhile. */
    public boolean store(Storage storage, URI location) throws IOException {
        String kept = kept();
        if (kept.isEmpty()) {
            return false;
        }
        storage.writeAll(location, kept.getBytes(UTF_8), false);
        return true;
    }

    private synchronized String kept() {
        trim();
        return (droppedChars == 0 ? "" : "[" + droppedChars + " earlier characters were dropped]\n") + text;
    }

    private void trim() {
        int excess = Math.max(0, text.length() - KEPT_CHARS);
        text.delete(0, excess);
        droppedChars += excess;
    }
}
