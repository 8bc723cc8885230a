package dev.fanfold.protocol.message;

/** What an attempt had to do with harm that costs a worker its process. */
public enum Blame {
    /** Its job did it. The job fails at once, since each further try would cost another worker. */
    CULPRIT,
    /** It shared the worker with its own job's tasks only, and together they ran out of memory. Its stage runs alone. */
    CROWD,
    /** Anything in the process may have done it. The task is not charged, and runs alone next. */
    SUSPECT
}
