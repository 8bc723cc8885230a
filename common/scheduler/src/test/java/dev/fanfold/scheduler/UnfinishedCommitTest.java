package dev.fanfold.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.scheduler.status.JobState;
import org.junit.jupiter.api.Test;

class UnfinishedCommitTest {
    private final Script cluster = new Script();

    @Test
    void aCommitThatCannotGoBackIsRepeatedUntilItIsDone() {
        cluster.begin(2, 1);
        cluster.complete("1-0#1");

        for (int tries = 1; tries <= 3 * Endings.MAX_COMMIT_FAILURES; tries++) {
            assertThat(cluster.commits).hasSize(tries);
            cluster.endCommit(new CommitOutcome.Unfinished("the store answered 503"));
            assertThat(cluster.job().state()).isEqualTo(JobState.COMMITTING);
            cluster.advance(10_000);
        }
        cluster.endCommit(new CommitOutcome.Done(null));

        assertThat(cluster.job().state()).isEqualTo(JobState.SUCCEEDED);
    }
}
