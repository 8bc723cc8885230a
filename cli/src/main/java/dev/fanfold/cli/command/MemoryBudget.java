package dev.fanfold.cli.command;

import dev.fanfold.runtime.Units;
import dev.fanfold.runtime.local.LocalSettings;

/** How much memory the engine's buffers and tables may take. */
public final class MemoryBudget {
    private MemoryBudget() {}

    /** Returns the budget of some slots together, which leaves half of a small machine's heap to the job itself. */
    public static long defaultBytes(int slots) {
        LocalSettings usual = LocalSettings.defaults();
        return Math.min(
                usual.memoryBytes() / usual.threads() * slots,
                Runtime.getRuntime().maxMemory() / 2);
    }

    /** Returns a budget that a user chose, and refuses one that the heap cannot hold. */
    public static long checked(long bytes) {
        long heapBytes = Runtime.getRuntime().maxMemory();
        if (bytes > heapBytes / 10 * 9) {
            throw CommandException.usage("--memory " + Units.bytes(bytes) + " leaves too little of a heap of "
                    + Units.bytes(heapBytes) + ". Lower it, or raise the heap with FANFOLD_JAVA_OPTS=-XmxSIZE.");
        }
        return bytes;
    }
}
