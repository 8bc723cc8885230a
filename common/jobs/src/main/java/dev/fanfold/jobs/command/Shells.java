package dev.fanfold.jobs.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanfold.api.AttemptFailedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Starts the shells that stand between a task and its commands. Each script says what it takes. */
final class Shells {
    /** One line, so that bash counts a command's own lines from 1. */
    private static final String BASH_LOOP =
            "eval \"$3\"; eval \"$4\"; while read -r && read -r fanfold_request < \"$fanfold_home/request\"; do eval \"$fanfold_request\"; done";

    static final String WATCHDOG = read("watchdog.bash");
    static final String PRELUDE = read("prelude.bash");

    /** By its full path, since a job may give its commands another {@code PATH}. */
    private static final Optional<Path> BASH = find("bash");

    /** It would drop variables whose names are no identifiers, such as bash's exported functions. */
    private static final Optional<Path> DASH =
            find("dash").filter(dash -> System.getenv().keySet().stream().allMatch(ChildEnvironment::isIdentifier));

    /** macOS has none. */
    private static final Optional<Path> SETSID = find("setsid");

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

    static boolean hasDash() {
        return DASH.isPresent() && SETSID.isPresent();
    }

    /** Returns the command line of a starter. A session of its own lets the watchdog find the commands' orphans. */
    static List<String> starter(StarterShell shell, Path directory, String mark) {
        List<String> line = new ArrayList<>();
        SETSID.ifPresent(setsid -> line.add(setsid.toString()));
        line.addAll(
                shell == StarterShell.BASH
                        ? commandLine(BASH_LOOP, "bash", directory.toString(), mark, PRELUDE, read("starter.bash"))
                        : List.of(
                                DASH.orElseThrow().toString(),
                                "-sc",
                                read("starter.dash"),
                                "sh",
                                directory.toString(),
                                mark));
        return line;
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

    private static Optional<Path> find(String program) {
        return SearchPath.inherited().find(program, Path.of("").toAbsolutePath());
    }
}
