package dev.fanfold.page.chart;

import dev.fanfold.scheduler.status.AttemptState;
import java.util.Locale;

/** All that decides how an attempt is drawn. Only attempts that look alike may share a bar. */
public record Look(int stage, Outcome outcome, Reason reason) {
    private static final int STAGE_COLOURS = 4;

    /** How an attempt ended. */
    public enum Outcome {
        SUCCEEDED,
        RUNNING,
        FAILED,
        LOST,
        STOPPED
    }

    /** Why an attempt was made. */
    public enum Reason {
        FIRST,
        RETRY,
        BACKUP
    }

    /** The lanes of a large job's timeline, from the top. Only bars of one kind may hide each other. */
    enum Kind {
        ORDINARY,
        RETRY,
        BACKUP,
        FAILED,
        LOST,
        STOPPED
    }

    static Look of(Span span) {
        Reason reason = span.backup() ? Reason.BACKUP : span.retry() ? Reason.RETRY : Reason.FIRST;
        return new Look(span.stage(), outcome(span.state()), reason);
    }

    private static Outcome outcome(AttemptState state) {
        return switch (state) {
            case SUCCEEDED -> Outcome.SUCCEEDED;
            case QUEUED, RUNNING -> Outcome.RUNNING;
            case FAILED -> Outcome.FAILED;
            case LOST, DROPPED -> Outcome.LOST;
            case RETURNED, SUPERSEDED, REVOKED, CANCELLED -> Outcome.STOPPED;
        };
    }

    /** Returns the style sheet's class for a stage's colour. */
    public static String colourOf(int stage) {
        return stage == 0 ? "stage-plan" : "stage-" + ((stage - 1) % STAGE_COLOURS + 1);
    }

    /** Returns the style sheet's classes. */
    public String classes() {
        return (colourOf(stage) + " " + outcome + " " + reason).toLowerCase(Locale.ROOT);
    }

    Kind kind() {
        return switch (outcome) {
            case FAILED -> Kind.FAILED;
            case LOST -> Kind.LOST;
            case STOPPED -> Kind.STOPPED;
            case SUCCEEDED, RUNNING ->
                switch (reason) {
                    case FIRST -> Kind.ORDINARY;
                    case RETRY -> Kind.RETRY;
                    case BACKUP -> Kind.BACKUP;
                };
        };
    }

    String describe() {
        return (reason == Reason.FIRST ? outcome.name() : reason + ", " + outcome).toLowerCase(Locale.ROOT);
    }
}
