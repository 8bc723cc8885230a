package dev.fanfold.engine.task;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.protocol.FailureKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.IntSupplier;

/**
 * The descriptors that a process's tasks share: files, pipes and connections. A task starts only when its own are free,
 * and its merges are as wide as the rest allow. A low limit so costs time and never a job. Thread-safe.
 */
public final class OpenFiles {
    /** Some 70 jars, logs, the broker's connections, idle connections to S3, and the commit. */
    private static final int FOR_THE_PROCESS = 96;

    /** A join merges both its sides at once. */
    private static final int MERGES_AT_ONCE = 2;

    private static final int NARROWEST_MERGE = 4;

    /** The plan, an input, an output, a spill, and the dozen pipe ends of a command while it starts; then the merges. */
    private static final int FOR_A_TASK = 16 + MERGES_AT_ONCE * NARROWEST_MERGE;

    private static final int MACOS_DEFAULT = 256;
    private static final long PULSE_MILLIS = 100;
    private static final Path LINUX_LIMITS = Path.of("/proc/self/limits");

    /** Asking the JVM takes tens of milliseconds, which a small job is spared. */
    public static final OpenFiles OF_THIS_PROCESS = Files.exists(LINUX_LIMITS)
            ? new OpenFiles(0, OpenFiles::askLinux)
            : new OpenFiles(MACOS_DEFAULT, OpenFiles::askJvm);

    private final IntSupplier realLimit;
    private final Queue<Share> waiting = new ArrayDeque<>();
    private boolean asked;
    private int limit;
    private int taken = FOR_THE_PROCESS;
    private int tasks;

    /** The real limit is asked for once the assumed one is in the way. */
    OpenFiles(int assumedLimit, IntSupplier realLimit) {
        this.limit = assumedLimit;
        this.realLimit = realLimit;
    }

    /** Returns how many tasks the limit lets run at once, which is at least one. */
    public synchronized int tasksAtOnce() {
        learnLimit();
        return mostTasks();
    }

    /** Returns a share that holds nothing yet. */
    Share newShare() {
        return new Share();
    }

    /** A quarter is left for merges, which would otherwise be at their narrowest just when there is most to do. */
    private int mostTasks() {
        return Math.max(1, (limit - FOR_THE_PROCESS) / 4 * 3 / FOR_A_TASK);
    }

    private boolean hasRoomForATask() {
        return tasks < mostTasks() && limit - taken >= FOR_A_TASK;
    }

    private void learnLimit() {
        if (!asked) {
            limit = realLimit.getAsInt();
            asked = true;
        }
    }

    private static int askLinux() {
        String name = "Max open files";
        try {
            String limits = Files.readString(LINUX_LIMITS);
            String soft = limits.substring(limits.indexOf(name) + name.length()).stripLeading();
            return Integer.parseInt(soft.substring(0, soft.indexOf(' ')));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int askJvm() {
        UnixOperatingSystemMXBean system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        return (int) Math.min(Integer.MAX_VALUE, system.getMaxFileDescriptorCount());
    }

    /** What one task holds until it ends. */
    final class Share {
        private boolean admitted;
        private int mergeWidth = NARROWEST_MERGE;

        /** Waits, in the order of arrival, until the task may start. {@code pulse} runs meanwhile, and may throw. */
        void admit(Runnable pulse) throws InterruptedException {
            synchronized (OpenFiles.this) {
                if (!hasRoomForATask()) {
                    learnLimit();
                }
                if (limit < FOR_THE_PROCESS + FOR_A_TASK) {
                    throw new TaskFailure(
                            FailureKind.ENVIRONMENT,
                            "This process may open " + limit + " files, and a task needs "
                                    + (FOR_THE_PROCESS + FOR_A_TASK) + ". Raise the limit, as with 'ulimit -n 1024'.",
                            null);
                }
                waiting.add(this);
                try {
                    while (waiting.element() != this || !hasRoomForATask()) {
                        pulse.run();
                        OpenFiles.this.wait(PULSE_MILLIS);
                    }
                    admitted = true;
                    tasks++;
                    taken += FOR_A_TASK;
                } finally {
                    waiting.remove(this);
                    OpenFiles.this.notifyAll();
                }
            }
        }

        /** Returns how many of these runs one merge may open. It takes at most half of what is free, and never waits. */
        int mergeWidth(int runs) {
            synchronized (OpenFiles.this) {
                if (runs - mergeWidth > affordableRuns()) {
                    learnLimit();
                }
                int more = Math.max(0, Math.min(runs - mergeWidth, affordableRuns()));
                mergeWidth += more;
                taken += more * MERGES_AT_ONCE;
                return Math.min(runs, mergeWidth);
            }
        }

        private int affordableRuns() {
            return (limit - taken) / 2 / MERGES_AT_ONCE;
        }

        void release() {
            synchronized (OpenFiles.this) {
                taken -= (mergeWidth - NARROWEST_MERGE) * MERGES_AT_ONCE + (admitted ? FOR_A_TASK : 0);
                tasks -= admitted ? 1 : 0;
                mergeWidth = NARROWEST_MERGE;
                admitted = false;
                OpenFiles.this.notifyAll();
            }
        }
    }
}
