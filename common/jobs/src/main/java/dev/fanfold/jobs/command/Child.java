package dev.fanfold.jobs.command;

import java.io.IOException;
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

    private final Starter starter;
    private final Pipes pipes;
    private final Watchdog watchdog;
    private final StandardInput stdin;
    private final CompletionService<Pipe> pumps;
    private int runningPumps;
    private volatile int status;
    private boolean swept;

    Child(Starter starter, Pipes pipes, Watchdog watchdog, Executor threads) {
        this.starter = starter;
        this.pipes = pipes;
        this.watchdog = watchdog;
        stdin = new StandardInput(pipes.stdin);
        pumps = new ExecutorCompletionService<>(threads);
    }

    /** Returns the exit status. However this ends, none of the command's processes is left. After a throw, the starter is of no more use. */
    int run(Command command, Feed feed, Commands.Reader reader, StandardError stderr)
            throws IOException, InterruptedException {
        try {
            watchdog.watch(starter.start(command, feed.variables(), pipes), starter.pid());
            pipes.handOver();
            start(Pipe.INPUT, () -> {
                stdin.write('\n');
                feed.writer().writeTo(stdin);
                // Not after a failure: the command must never take a part of its input for the whole.
                stdin.close();
            });
            start(Pipe.OUTPUT, () -> {
                reader.readFrom(pipes.stdout);
                status = starter.awaitStatus();
                pipes.markEndOfErrors();
            });
            start(Pipe.ERROR, () -> stderr.drain(pipes.stderr));
            for (int outputs = 2; runningPumps > 0; ) {
                if (awaitPump() != Pipe.INPUT && --outputs == 0) {
                    if (!command.isSuccess(status)) {
                        break;
                    }
                    // What the command left behind may hold its standard input, unread.
                    sweep();
                }
            }
            return status;
        } finally {
            stop();
        }
    }

    private void sweep() throws IOException {
        if (!swept) {
            swept = true;
            watchdog.sweep();
        }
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
            sweep();
            pipes.letGo();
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
