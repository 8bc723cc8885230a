package dev.fanfold.jobs.command;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Writes one command's standard input, on a thread of its own, since the command may first fill its output. */
final class Pump implements Runnable, Closeable {
    /** How long it gets to notice that its command was killed. Only a pipe held by a daemon takes any time. */
    private static final long GRACE_SECONDS = 10;

    private static final long MAX_REOPEN_MILLIS = 100;

    private final Pipes pipes;
    private final int turn;
    private final Feed.Writer writer;
    private final Closeable command;
    private final StandardInput stdin;
    private final CountDownLatch commandEnded = new CountDownLatch(1);
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean started;
    private volatile @Nullable Throwable failure;

    /** @param command is closed if the writer fails */
    Pump(Pipes pipes, int turn, Feed.Writer writer, Closeable command) throws IOException {
        this.pipes = pipes;
        this.turn = turn;
        this.writer = writer;
        this.command = command;
        stdin = new StandardInput(pipes.openInput(turn));
    }

    void start(Executor threads) {
        threads.execute(this);
        started = true;
    }

    @Override
    public void run() {
        try {
            writer.writeTo(stdin);
            // Not after a failure: the command must never take a part of its input for the whole.
            stdin.close();
            // On Linux, a command that opens /dev/stdin waits until the pipe has had a writer again.
            for (long millis = 2;
                    !commandEnded.await(millis, MILLISECONDS);
                    millis = Math.min(2 * millis, MAX_REOPEN_MILLIS)) {
                pipes.openInput(turn).close();
            }
        } catch (Throwable thrown) {
            failure = thrown;
            IOUtils.closeQuietly(command);
        } finally {
            ended.countDown();
        }
    }

    /** Once the command has ended, waits until the writer has read all of its input, and throws what it threw. */
    void finish() throws IOException, InterruptedException {
        commandEnded.countDown();
        ended.await();
        throwIfFailed();
    }

    void throwIfFailed() throws IOException {
        Throwable thrown = failure;
        if (thrown instanceof RuntimeException unchecked) {
            throw unchecked;
        } else if (thrown instanceof Error error) {
            throw error;
        } else if (thrown != null) {
            throw thrown instanceof IOException io ? io : new IOException(thrown);
        }
    }

    /** Once the command is killed, waits for the writer even if the task is interrupted, because it uses its readers. */
    @Override
    public void close() {
        stdin.abandon();
        commandEnded.countDown();
        Shells.despiteInterrupts(() -> !started || ended.await(GRACE_SECONDS, SECONDS));
        stdin.close();
    }
}
