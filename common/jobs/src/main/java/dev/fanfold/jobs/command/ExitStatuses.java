package dev.fanfold.jobs.command;

/** Words an exit status, in which a shell gives a signal as 128 and its number. */
public final class ExitStatuses {
    private static final int SIGNALLED = 128;
    private static final int LAST_SIGNAL = 64;

    public static final int KILLED = SIGNALLED + 9;
    static final int BROKEN_PIPE = SIGNALLED + 13;

    public static final String WHY_KILLED = "It was killed, as happens when a machine runs out of memory.";

    private ExitStatuses() {}

    /** Returns such a text as "status 137 (signal 9)". */
    public static String describe(int status) {
        boolean signalled = status > SIGNALLED && status <= SIGNALLED + LAST_SIGNAL;
        return "status " + status + (signalled ? " (signal " + (status - SIGNALLED) + ")" : "");
    }
}
