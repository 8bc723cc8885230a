package dev.fanfold.scheduler.status;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.message.AttemptId;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * Why a job failed. {@link FailureKind#USAGE} means exit status 2, and any other kind 1.
 *
 * @param message a few lines for the user, complete in themselves
 * @param trace a stack trace, shown by default only for {@link FailureKind#USER_CODE}
 * @param attempt the attempt that ended the job, if one did
 * @param log that attempt's log
 */
public record Failure(
        FailureKind kind,
        String message,
        @Nullable String trace,
        @Nullable AttemptId attempt,
        @Nullable URI log) {
    public static Failure of(FailureKind kind, String message) {
        return new Failure(kind, message, null, null, null);
    }
}
