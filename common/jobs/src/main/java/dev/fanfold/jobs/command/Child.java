package dev.fanfold.jobs.command;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * One run of a command. Each of its three pipes has a thread, since a command may fill any of them first. The task's
 * thread only waits, because a thread that is blocked on a pipe cannot be interrupted.
 */
final class Child {
    /** How long pumps get to notice that their command was killed. Only a pipe held by a daemon takes any time. */
    private static final long PUMP_GRACE_SECONDS = 10;

    private final Process supervisor;
    private final Watchdog watchdog;
    private final StandardInput stdin;
    private final CompletionService<Pipe> pumps;
    private int runningPumps;

    Child(Process supervisor, Watchdog watchdog, Executor threads) {
        this.supervisor = supervisor;
        this.watchdog = watchdog;
        stdin = new StandardInput(supervisor.getOutputStream());
        pumps = new ExecutorCompletionService<>(threads);
    }

    /** Returns the exit status. However this ends, none of the command's processes is left. */
    int run(Command command, Feed.Writer writer, Commands.Reader reader, StandardError stderr)
            throws IOException, InterruptedException {
        try {
            watchdog.watch(readGroup(), supervisor.pid());
            start(Pipe.INPUT, () -> {
                stdin.write('\n');
                writer.writeTo(stdin);
                // Not after a failure: the command must never take a part of its input for the whole.
                stdin.close();
            });
            start(Pipe.OUTPUT, () -> reader.readFrom(supervisor.getInputStream()));
            start(Pipe.ERROR, () -> stderr.drain(supervisor.getErrorStream()));
            while (runningPumps > 0) {
                // Standard error ends just when the command does.
                if (awaitPump() == Pipe.ERROR) {
                    int status = supervisor.waitFor();
                    if (!command.isSuccess(status)) {
                        return status;
                    }
                    // What the command left behind may hold its standard input, unread.
                    watchdog.sweep();
                }
            }
            return supervisor.exitValue();
        } finally {
            stop();
        }
    }

    private long readGroup() throws IOException {
        InputStream stdout = supervisor.getInputStream();
        long group = 0;
        for (int digit; (digit = stdout.read()) != '\n'; ) {
            if (digit < '0' || digit > '9') {
                throw new IOException("The shell that starts commands ended before it could start one.");
            }
            group = 10 * group + digit - '0';
        }
        return group;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The completion service hands it out again.
    private void start(Pipe pipe, Pump pump) {
        pumps.submit(() -> {
            pump.run();
            return pipe;
        });
        runningPumps++;
    }

    /** Waits for any pump to end, and throws what it threw. */
    private Pipe awaitPump() throws IOException, InterruptedException {
        Future<Pipe> ended = pumps.take();
        runningPumps--;
        try {
            return ended.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof IOException io ? io : new IOException(e);
        }
    }

    /** Waits for the pumps even if the task is interrupted, because they use its readers and emitters. */
    private void stop() throws IOException {
        stdin.abandon();
        try {
            watchdog.sweep();
        } finally {
            boolean interrupted = Thread.interrupted();
            while (runningPumps > 0) {
                try {
                    if (pumps.poll(PUMP_GRACE_SECONDS, TimeUnit.SECONDS) == null) {
                        break;
                    }
                    runningPumps--;
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            if (runningPumps == 0) {
                supervisor.destroyForcibly();
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private enum Pipe {
        INPUT,
        OUTPUT,
        ERROR
    }

    @FunctionalInterface
    private interface Pump {
        void run() throws IOException;
    }
}
