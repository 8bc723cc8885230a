package dev.fanfold.protocol;

/** Why an execution failed, which decides whether it is tried again. */
public enum FailureKind {
    /** An unknown job, a wrong parameter, a missing input or a refused output. Fails the job at once. */
    USAGE,
    /** Input that cannot be read or parsed, or that was replaced. Fails the job at once. */
    BAD_INPUT,
    /** The job's own code or command failed. Uses one of the task's attempts. */
    USER_CODE,
    /** The execution neither read nor emitted for too long. Uses one of the task's attempts. */
    TIMEOUT,
    /** A full disk, a storage error, too little memory or a fault in Fanfold. Uses one of the task's attempts. */
    ENVIRONMENT
}
