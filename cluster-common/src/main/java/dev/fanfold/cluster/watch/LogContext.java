package dev.fanfold.cluster.watch;

import dev.fanfold.protocol.message.AttemptId;
import org.slf4j.MDC;

/** Names the job, task and version in the current thread's log lines. */
public final class LogContext {
    private static final String JOB = "job";
    private static final String TASK = "task";
    private static final String VERSION = "version";

    private LogContext() {}

    public static void enter(AttemptId attempt) {
        MDC.put(JOB, attempt.jobId());
        MDC.put(TASK, attempt.stage() + "-" + attempt.task());
        MDC.put(VERSION, Integer.toString(attempt.version()));
    }

    public static void leave() {
        MDC.remove(JOB);
        MDC.remove(TASK);
        MDC.remove(VERSION);
    }

    public static void with(AttemptId attempt, Runnable logging) {
        enter(attempt);
        try {
            logging.run();
        } finally {
            leave();
        }
    }

    public static void withJob(String jobId, Runnable logging) {
        MDC.put(JOB, jobId);
        try {
            logging.run();
        } finally {
            leave();
        }
    }

    /** Returns users' text as one line, so that it cannot pass for log lines of its own. */
    public static String oneLine(String text) {
        return text.strip().replaceAll("\\p{Cc}+", " | ");
    }
}
