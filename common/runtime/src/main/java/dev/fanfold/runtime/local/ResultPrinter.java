package dev.fanfold.runtime.local;

import dev.fanfold.scheduler.status.ResultPart;
import dev.fanfold.storage.DaemonThreads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Copies a job's result to a stream, beginning while the job runs if it can. That takes a thread of its own, since the
 * stream's reader may be slow.
 */
public final class ResultPrinter {
    private final ResultSource source;
    private final Duration pollInterval;
    private final OutputStream out;
    private final List<ResultPart> printedParts = new ArrayList<>();
    private final CountDownLatch jobEnded = new CountDownLatch(1);
    private final Printed all = new Printed();

    /** Of the part that follows the {@link #printedParts}. */
    private Printed begun = new Printed();

    private @Nullable Thread thread;
    private volatile @Nullable Exception outputFailure;

    public ResultPrinter(ResultSource source, Duration pollInterval, OutputStream out) {
        this.source = source;
        this.pollInterval = pollInterval;
        this.out = out;
    }

    /** Does nothing the second time. */
    public void start() {
        if (thread == null) {
            thread = new DaemonThreads("print").newThread(this::printEarly);
            thread.start();
        }
    }

    /** Returns whether the stream takes no more, so that the job is of no use. */
    public boolean hasFailed() {
        return outputFailure != null;
    }

    /** Says that the job has ended. */
    public void stop() {
        jobEnded.countDown();
    }

    private void printEarly() {
        try {
            for (boolean idle = true;
                    !hasFailed() && !jobEnded.await(idle ? pollInterval.toMillis() : 0, TimeUnit.MILLISECONDS); ) {
                idle = !printReady();
            }
        } catch (ChangedException | InterruptedException e) {
            // The job's end decides whether what was printed stands.
        }
    }

    /** Returns whether another part may be ready at once. */
    private boolean printReady() throws InterruptedException {
        try {
            // The last printed part comes again, to show that the plan is still the same.
            int known = Math.min(1, printedParts.size());
            List<ResultPart> ready = source.finishedParts(printedParts.size() - known);
            if (known > 0 && (ready.isEmpty() || !ready.get(0).equals(printedParts.get(printedParts.size() - 1)))) {
                throw new ChangedException();
            }
            for (ResultPart part : ready.subList(known, ready.size())) {
                Printing printing = new Printing(begun);
                source.copyFinished(printedParts.size(), part, printing);
                printing.end();
                printedParts.add(part);
                begun = new Printed();
            }
            if (ready.size() > known) {
                // A slow reader may have held this thread while the plan changed, so the next turn looks again.
                return true;
            }
            source.copyPreview(printedParts.size(), begun.bytes, new Printing(new Printed()));
            return false;
        } catch (ChangedException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // The stream's failure is noted, and the source may be back at the next turn.
            return false;
        }
    }

    /** After {@link #stop}, waits for the printing so far, throws what the stream threw, and prints the rest if the job has succeeded. */
    public void finish(boolean succeeded) throws IOException {
        try {
            if (thread != null) {
                thread.join();
            }
            Exception failure = outputFailure;
            if (failure instanceof IOException checked) {
                throw checked;
            } else if (failure != null) {
                throw (RuntimeException) failure;
            } else if (succeeded) {
                printRest();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while printing the result.");
        } catch (ChangedException e) {
            throw new IOException(
                    "The input changed after the start of the result was printed, or a task that ran again wrote"
                            + " something else, so that start is wrong. Run the job again, or with -o DIR.",
                    e);
        }
    }

    private void printRest() throws IOException, InterruptedException {
        int count = printedParts.size();
        List<ResultPart> parts = count == 0 ? List.of() : source.parts();
        boolean same = parts.size() >= count && parts.subList(0, count).equals(printedParts);
        Printing rest = new Printing(same ? begun : all);
        source.copyFrom(same ? count : 0, rest);
        rest.end();
    }

    /** What was printed is not how the result begins. It is unchecked, so that no source takes it for a fault of its own. */
    private static final class ChangedException extends RuntimeException {}

    /** The length and checksum of some printed bytes. */
    private static final class Printed {
        final CRC32C sum = new CRC32C();
        long bytes;

        void add(byte[] block, int offset, int length) {
            sum.update(block, offset, length);
            bytes += length;
        }
    }

    /** Passes over bytes that are printed already, if they are still the same. */
    private final class Printing extends OutputStream {
        private final CRC32C skippedSum = new CRC32C();
        private final long expectedSum;
        private long toSkip;

        Printing(Printed earlier) {
            toSkip = earlier.bytes;
            expectedSum = earlier.sum.getValue();
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            int skipped = (int) Math.min(toSkip, length);
            skippedSum.update(bytes, offset, skipped);
            toSkip -= skipped;
            if (skipped > 0 && toSkip == 0 && skippedSum.getValue() != expectedSum) {
                throw new ChangedException();
            }
            try {
                out.write(bytes, offset + skipped, length - skipped);
            } catch (IOException | RuntimeException e) {
                outputFailure = e;
                throw e;
            }
            all.add(bytes, offset + skipped, length - skipped);
            begun.add(bytes, offset + skipped, length - skipped);
        }

        void end() {
            if (toSkip > 0) {
                throw new ChangedException();
            }
        }
    }
}
