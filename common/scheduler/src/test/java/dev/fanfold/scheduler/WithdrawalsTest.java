package dev.fanfold.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.scheduler.status.AttemptState;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WithdrawalsTest {
    private final Script cluster = new Script();

    @ParameterizedTest
    @ValueSource(ints = {0, 100})
    void aNewJobDoesNotWaitBehindLongTasksThatWereQueuedAsShortOnes(int priority) {
        cluster.begin(2, 700);
        finishInstantly(300);
        cluster.start("A", "1-300#1", "1-301#1");
        cluster.advance(1000);
        assertThat(cluster.queue).hasSizeGreaterThan(60);

        submitB(priority);
        cluster.advance(250);

        assertThat(cluster.queue).containsExactly("b/0-0#1", "1-302#2");
        assertThat(cluster.stateOf("1-302#1")).isEqualTo(AttemptState.RETURNED);
        assertThat(cluster.stateOf("1-301#1")).isEqualTo(AttemptState.RUNNING);
        assertThat(cluster.stopped).isEmpty();
        cluster.advance(5000);
        assertThat(cluster.withdrawals).isOne();
    }

    @Test
    void eachStageOfAHigherPriorityTakesTheNextFreeSlot() {
        cluster.begin(1, 100);
        cluster.start("A", "1-0#1");
        submitB(100);
        cluster.advance(Withdrawals.PATIENCE_MILLIS);
        assertThat(cluster.queue).containsExactly("b/0-0#1");

        cluster.complete("1-0#1");
        cluster.plan("b/0-0#1", Script.chain(false, 1), 0);
        cluster.start("A", cluster.queue.get(0));
        cluster.advance(Withdrawals.PATIENCE_MILLIS);

        assertThat(cluster.queue).containsExactly("b/1-0#1");
    }

    @Test
    void aShallowQueueOfEqualsKeepsItsOrder() {
        cluster.begin(2, 100);
        cluster.start("A", "1-0#1", "1-1#1");
        submitB(0);

        cluster.advance(5000);

        assertThat(cluster.queue).containsExactly("1-2#1", "1-3#1");
    }

    @Test
    void shortTasksStayQueuedDeepBesideAnotherJob() {
        cluster.begin(2, 700);
        submitB(0);
        finishInstantly(3);
        cluster.plan("b/0-0#1", Script.chain(false, 700), 0);

        for (int tick = 0; tick < 20; tick++) {
            finishInstantly(20);
            cluster.advance(250);
        }

        assertThat(cluster.withdrawals).isZero();
        assertThat(cluster.queue).hasSizeGreaterThan(60);
    }

    @Test
    void aLostMessageCausesOneWithdrawalAndIsSentAgain() {
        cluster.begin(1, 2);
        cluster.start("A", "1-0#1");
        cluster.queue.clear();
        submitB(100);

        cluster.advance(Script.LEASE + 1000);

        assertThat(cluster.withdrawals).isOne();
        assertThat(cluster.stateOf("1-1#1")).isEqualTo(AttemptState.DROPPED);
        assertThat(cluster.queue).containsExactly("b/0-0#1");
    }

    @Test
    void aSecondCopyOfARunningAttemptsMessageChangesNothing() {
        cluster.begin(1, 2);
        cluster.start("A", "1-0#1");
        List<AttemptId> found = List.of(Script.id("1-0#1"));

        cluster.scheduler.withdrawn(found, 0);
        cluster.complete("1-0#1");

        assertThat(cluster.stateOf("1-0#1")).isEqualTo(AttemptState.SUCCEEDED);
    }

    private void submitB(int priority) {
        cluster.submit("b", Script.spec(new Policy(4, null, null, priority), 0), null);
    }

    private void finishInstantly(int tasks) {
        for (int done = 0; done < tasks; done++) {
            String next = cluster.queue.get(0);
            cluster.finish(next, new TaskResult.Completed(Script.output(next, 0, Map.of())), 1);
        }
    }
}
