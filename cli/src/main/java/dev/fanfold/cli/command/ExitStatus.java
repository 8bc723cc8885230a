package dev.fanfold.cli.command;

/** How the process ends. */
public enum ExitStatus {
    SUCCESS(0),
    /** The job failed, or a checksum differs. */
    FAILURE(1),
    /** Wrong usage, missing input or refused output. */
    USAGE(2),
    /** The coordinator is out of reach, so the outcome is unknown. */
    UNREACHABLE(3),
    /** Standard output is a command line that the launcher replaces itself with. Users never see this status. */
    EXEC(100),
    INTERRUPTED(130);

    private final int code;

    ExitStatus(int code) {
        this.code = code;
    }

    public int code() {
        return code;
    }
}
