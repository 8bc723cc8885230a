package dev.fanfold.jobs.command;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.Closeable;
import java.io.IOException;

/**
 * A process that kills a task's running command with all its descendants. It holds a pipe from this JVM, so it also
 * does so when the JVM dies in any way.
 */
final class Watchdog implements Closeable {
    private final Process process;

    Watchdog() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(Shells.commandLine(Shells.WATCHDOG, "fanfold-watchdog"));
        builder.environment().keySet().removeIf(name -> !name.equals("PATH"));
        process = Shells.start(builder.redirectError(ProcessBuilder.Redirect.DISCARD));
    }

    void watch(long group, long starter) throws IOException {
        send("watch " + group + " " + starter);
    }

    /** Returns once every process that is left of the watched command has been sent SIGKILL. */
    void sweep() throws IOException {
        send("sweep");
        if (process.getInputStream().read() < 0) {
            throw new IOException("The process that watches this task's commands was killed.");
        }
    }

    private void send(String request) throws IOException {
        process.getOutputStream().write((request + "\n").getBytes(US_ASCII));
        process.getOutputStream().flush();
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
    }
}
