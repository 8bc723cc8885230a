package dev.fanfold.runtime.local;

import dev.fanfold.runtime.coordinator.JobResults;
import dev.fanfold.scheduler.status.ResultPart;
import dev.fanfold.storage.DaemonThreads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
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
final class ResultPrinter {
    private static final long POLL_MILLIS = 20;

    private final JobResults results;
    private final String jobId;
    private final OutputStream out;
    private final List<ResultPart> printedParts = new ArrayList<>();
    private final CRC32C printedSum = new CRC32C();
    private final CountDownLatch jobEnded = new CountDownLatch(1);
    private long printedBytes;
    private @Nullable Thread thread;
    private volatile @Nullable Exception outputFailure;

    ResultPrinter(JobResults results, String jobId, OutputStream out) {
        this.results = results;
        this.jobId = jobId;
        this.out = out;
    }

    /** Does nothing the second time. */
    void start() {
        if (thread == null) {
            thread = new DaemonThreads("print").newThread(this::printEarly);
            thread.start();
        }
    }

    /** Returns whether the stream takes no more, so that the job is of no use. */
    boolean hasFailed() {
        return outputFailure != null;
    }

    /** Says that the job has ended. */
    void stop() {
        jobEnded.countDown();
    }

    private void printEarly() {
        try {
            while (!jobEnded.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                // The last printed part comes again, to show that the plan is still the same.
                int known = Math.min(1, printedParts.size());
                List<ResultPart> ready = results.finishedParts(jobId, printedParts.size() - known);
                if (known > 0 && (ready.isEmpty() || !ready.get(0).equals(printedParts.get(printedParts.size() - 1)))) {
                    return;
                }
                for (ResultPart part : ready.subList(known, ready.size())) {
                    results.copy(part, new Printing(0));
                    printedParts.add(part);
                }
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            // The stream's failure is noted. If a part has gone, the job's end decides.
        }
    }

    /** After {@link #stop}, waits for the printing so far, throws what the stream threw, and prints the rest if the job has succeeded. */
    void finish(boolean succeeded) throws IOException {

        try {
            if (thread != null) {
                thread.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while printing the result.");
        }
        Exception failure = outputFailure;
        if (failure instanceof IOException checked) {
            throw checked;
        } else if (failure != null) {
            throw (RuntimeException) failure;
        } else if (succeeded) {
            printRest();
        }
    }

    private void printRest() throws IOException {
        List<ResultPart> parts = results.joinable(jobId);
        boolean same = parts.size() >= printedParts.size()
                && parts.subList(0, printedParts.size()).equals(printedParts)
                && printedParts.stream().mapToLong(ResultPart::bytes).sum() == printedBytes;
        Printing rest = new Printing(same ? 0 : printedBytes);
        results.copy(parts.subList(same ? printedParts.size() : 0, parts.size()), rest);
        if (rest.toSkip > 0) {
            throw changed();
        }
    }

    private static IOException changed() {
        return new IOException(
                "The input changed after the start of the result was printed, so that start is wrong. Run the job again, or with -o DIR.");
    }

    /** Passes over the bytes that were printed under an earlier plan, if they are still the same. */
    private final class Printing extends OutputStream {
        private final CRC32C skippedSum = new CRC32C();
        private long toSkip;

        Printing(long toSkip) {
            this.toSkip = toSkip;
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
            if (skipped > 0 && toSkip == 0 && skippedSum.getValue() != printedSum.getValue()) {
                throw changed();
            }
            try {
                out.write(bytes, offset + skipped, length - skipped);
            } catch (IOException | RuntimeException e) {
                outputFailure = e;
                throw e;
            }
            printedSum.update(bytes, offset + skipped, length - skipped);
            printedBytes += length - skipped;
        }
    }
}
