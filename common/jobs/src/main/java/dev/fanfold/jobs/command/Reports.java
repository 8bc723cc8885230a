package dev.fanfold.jobs.command;

import dev.fanfold.api.TextBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a starter's standard error, where its reports stand among the lines of its commands. */
final class Reports {
    /** Starts a report, even in the middle of a line. */
    private static final byte SEPARATOR = 0x1e;

    private static final int MAX_LINE_BYTES = 4096;
    private static final Ending NO_STARTER = new Ending(-1, true);

    final String mark =
            (char) SEPARATOR + Long.toHexString(ThreadLocalRandom.current().nextLong());

    private final BlockingQueue<Ending> endings = new LinkedBlockingQueue<>();
    private final TextBuilder line = new TextBuilder();
    private @Nullable Consumer<String> listener;
    private @Nullable RuntimeException listenerFailure;

    /** How a command has ended. */
    record Ending(int status, boolean leftProcesses) {}

    /** Takes the lines up to the next report. Those that come later are of processes that were left behind. */
    synchronized void listen(@Nullable Consumer<String> next) {
        listener = next;
    }

    boolean hasUnread() {
        return !endings.isEmpty();
    }

    /** Waits for the next report, and throws what the listener has thrown before it. */
    Ending await() throws IOException, InterruptedException {
        Ending ending = endings.take();
        synchronized (this) {
            if (listenerFailure != null) {
                throw listenerFailure;
            }
        }
        if (ending.status() < 0) {
            throw new IOException("The shell that starts commands has ended.");
        }
        return ending;
    }

    /** Reads to the stream's end. */
    void read(InputStream stderr) {
        byte[] buffer = new byte[8192];
        try (stderr) {
            for (int count; (count = stderr.read(buffer)) >= 0; ) {
                for (int i = 0; i < count; i++) {
                    add(buffer[i]);
                }
            }
        } catch (IOException ended) {
            // That is reported as any other end.
        } finally {
            endings.add(NO_STARTER);
        }
    }

    private void add(byte next) {
        if (next == '\n' || next == SEPARATOR) {
            endLine(line.toString().stripTrailing());
            line.clear();
        }
        if (next != '\n' && line.length() < MAX_LINE_BYTES) {
            line.appendByte(next);
        }
    }

    private synchronized void endLine(String text) {
        if (text.startsWith(mark)) {
            String[] words = text.split(" ", -1);
            listener = null;
            endings.add(new Ending(Integer.parseInt(words[1]), words.length > 2));
        } else if (listener != null && !text.isEmpty()) {
            try {
                listener.accept(text);
            } catch (RuntimeException e) {
                listenerFailure = e;
            }
        }
    }
}
