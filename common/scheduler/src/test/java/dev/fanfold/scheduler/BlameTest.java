package dev.fanfold.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.Blame;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobState;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the scheduler makes of a worker that a job has harmed, and of the one that replaces it. */
class BlameTest {
    private static final TaskResult HARM = new TaskResult.Failed(FailureKind.ENVIRONMENT, "Harm.", "a trace", null);

    private final Script cluster = new Script();

    @BeforeEach
    void runTwoTasksAndQueueTwo() {
        cluster.begin(2, 6);
        cluster.start("A", "1-0#1", "1-1#1");
        assertThat(cluster.published()).endsWith("1-2#1", "1-3#1");
    }

    @Test
    void aCulpritFailsItsJobAtOnce() {
        blame("1-1#1", Blame.CULPRIT);

        assertThat(cluster.job().failure())
                .isEqualTo(new Failure(FailureKind.ENVIRONMENT, "Harm.", "a trace", Script.id("1-1#1"), null));
        assertThat(cluster.stateOf("1-1#1")).isEqualTo(AttemptState.FAILED);
    }

    @Test
    void aCulpritNeedNotBeLive() {
        cluster.complete("1-1#1");

        blame("1-1#1", Blame.CULPRIT);

        assertThat(cluster.job().state()).isEqualTo(JobState.FAILED);
    }

    @Test
    void aCommitGoesOnWhateverItsJobHasDone() {
        cluster.complete("1-0#1", "1-1#1", "1-2#1", "1-3#1", "1-4#1", "1-5#1");

        blame("1-1#1", Blame.CULPRIT);

        assertThat(cluster.job().state()).isEqualTo(JobState.COMMITTING);
    }

    @Test
    void aSuspectIsNotChargedAndRunsAloneAheadOfWhatWasQueued() {
        blame("1-1#1", Blame.SUSPECT);

        assertThat(cluster.stopped).containsExactly("1-2#1", "1-3#1");
        assertThat(cluster.published()).containsExactly("1-1#2", "1-2#2", "1-3#2");
        assertThat(cluster.message("1-1#2").alone()).isTrue();
        assertThat(cluster.message("1-2#2").alone()).isFalse();
        assertThat(cluster.stateOf("1-1#1")).isEqualTo(AttemptState.RETURNED);
        assertThat(cluster.job().attempts().failed() + cluster.job().attempts().lost())
                .isZero();
    }

    @Test
    void tasksThatDoNotFitTogetherAllRunAlone() {
        blame("1-1#1", Blame.CROWD);

        assertThat(cluster.published())
                .hasSize(3)
                .allMatch(attempt -> cluster.message(attempt).alone());
    }

    @Test
    void aTaskIsNotSuspectedForEver() {
        for (int version = 1; version <= 1 + Retries.MAX_LOSSES_ALONE; version++) {
            assertThat(cluster.job().state()).isEqualTo(JobState.RUNNING);
            blame("1-1#" + version, Blame.SUSPECT);
        }

        assertThat(cluster.job().failure().message()).isEqualTo("Harm.");
    }

    @Test
    void aNewWorkerIsWarnedOfMessagesThatAnEndedJobHasLeftInTheQueue() {
        blame("1-1#1", Blame.CULPRIT);
        cluster.stopped.clear();

        cluster.report(new Report.Heartbeat("B", 2, "It is starting.", List.of()));

        assertThat(cluster.stopped).containsExactly("1-2#1", "1-3#1");
    }

    @Test
    void aWorkerIsToldWhichOfItsJobsHaveEnded() {
        Report heartbeat = new Report.Heartbeat("A", 2, null, List.of(), List.of("a"));
        cluster.report(heartbeat);
        assertThat(cluster.stopped).isEmpty();
        cluster.cancel("a");
        cluster.stopped.clear();

        cluster.report(heartbeat);

        assertThat(cluster.stopped).containsExactly("0-0#0");
    }

    private void blame(String attempt, Blame blame) {
        cluster.report(new Report.Finished(Script.id(attempt), "A", HARM, 0, blame));
    }
}
