package dev.fanfold.cli.ssh;

import dev.fanfold.runtime.Units;
import java.util.Arrays;

/**
 * What a host has done.
 *
 * @param linkNanos how long its worker waited for storage over the link
 * @param busyNanos how long it had a task
 */
public record HostWork(String host, long tasks, long bytesIn, long bytesOut, long linkNanos, long busyNanos) {
    private static final double LIMITING_SHARE = 0.8;

    /** Any short job spends most of its time on a few round trips. */
    private static final long TELLING_NANOS = 10_000_000_000L;

    static HostWork none(String host) {
        return new HostWork(host, 0, 0, 0, 0, 0);
    }

    /** Returns this with the figures that a worker has printed added to it. */
    HostWork plus(String figures) {
        long[] more =
                Arrays.stream(figures.split(" ", -1)).mapToLong(Long::parseLong).toArray();
        return new HostWork(
                host, tasks + more[0], bytesIn + more[1], bytesOut + more[2], linkNanos + more[3], busyNanos + more[4]);
    }

    /** Returns its line of a job's summary. */
    public String describe() {
        if (bytesIn + bytesOut + tasks == 0) {
            return host + ": no tasks.";
        }
        String line = host + ": " + Units.count(tasks, "task") + ", " + Units.bytes(bytesIn) + " in, "
                + Units.bytes(bytesOut) + " out.";
        if (busyNanos < TELLING_NANOS || (double) linkNanos < LIMITING_SHARE * (double) busyNanos) {
            return line;
        }
        long perSecond = (long) ((double) (bytesIn + bytesOut) * 1e9 / (double) linkNanos);
        return line + " The link was the limit, at " + Units.bytes(perSecond) + " a second.";
    }
}
