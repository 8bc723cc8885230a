package dev.fanfold.jobs.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanfold.api.AttemptFailedException;
import dev.fanfold.api.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Starts the shells that stand between a task and its commands. Each script says what it takes. */
final class Shells {
    static final String STARTER = read("starter.bash");
    static final String WATCHDOG = read("watchdog.bash");
    static final String PRELUDE = read("prelude.bash");

    /** By its full path, since a job may give its commands another {@code PATH}. */
    private static final Optional<Path> BASH =
            SearchPath.inherited().find("bash", Path.of("").toAbsolutePath());

    private static final ReadWriteLock STARTING = new ReentrantReadWriteLock();

    private Shells() {}

    /** Returns the command line that runs some code, whose {@code $0} is the first of the arguments. */
    static List<String> commandLine(String code, String... arguments) {
        Path bash = BASH.orElseThrow(() -> new AttemptFailedException("Commands need bash, which is not on the PATH."));
        // Under ssh, bash reads ~/.bashrc even for -c.
        List<String> line = new ArrayList<>(List.of(bash.toString(), "--norc", "-c", code));
        line.addAll(List.of(arguments));
        return line;
    }

    /** Returns one word of bash that stands for these bytes. It is ASCII, since only that is the same in every locale. */
    static String quote(Text value) {
        StringBuilder word = new StringBuilder("$'");
        for (int i = 0; i < value.length(); i++) {
            byte next = value.byteAt(i);
            if (next >= ' ' && next != '\\' && next != '\'') {
                word.append((char) next);
            } else {
                word.append("\\x").append(HexFormat.of().toHexDigits(next));
            }
        }
        return word.append('\'').toString();
    }

    /** Returns the words, each after a space. */
    static String quote(List<String> words) {
        StringBuilder line = new StringBuilder();
        for (String word : words) {
            line.append(' ').append(quote(Text.of(word)));
        }
        return line.toString();
    }

    /** Returns code that sets variables, and ends in a semicolon unless it is empty. */
    static String export(Map<String, String> variables) {
        StringBuilder code = new StringBuilder();
        variables.forEach(
                (name, value) -> code.append(' ').append(name).append('=').append(quote(Text.of(value))));
        return variables.isEmpty() ? "" : "export" + code + "; ";
    }

    /** Waits to the end, and then passes on any interrupt. */
    static void despiteInterrupts(Wait wait) {
        boolean interrupted = Thread.interrupted();
        for (boolean waiting = true; waiting; ) {
            try {
                wait.run();
                waiting = false;
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Waits for something, and returns whether it has happened. */
    @FunctionalInterface
    interface Wait {
        boolean run() throws InterruptedException;
    }

    static Process start(ProcessBuilder shell) throws IOException {
        STARTING.readLock().lock();
        try {
            return shell.start();
        } finally {
            STARTING.readLock().unlock();
        }
    }

    /**
     * Call this between writing a program and running it. A child that another task is starting holds all open files of
     * the JVM for a moment, and a file that is open for writing cannot be run.
     */
    @SuppressWarnings("LockNotBeforeTry") // Taking the lock is all that there is to do.
    static void awaitStarts() {
        STARTING.writeLock().lock();
        STARTING.writeLock().unlock();
    }

    private static String read(String name) {
        try (InputStream script = requireNonNull(Shells.class.getResourceAsStream(name), name)) {
            return new String(script.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
