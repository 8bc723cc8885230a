package dev.fanfold.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.scheduler.status.AttemptState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackupsTest {
    private final Script cluster = new Script();

    @Test
    void aStragglerGetsOneBackupAfterTenSeconds() {
        straggle(2, Policy.DEFAULT, false, 1000);

        cluster.advance(9750);
        assertThat(cluster.published()).isEmpty();
        cluster.advance(250);
        assertThat(cluster.published()).containsExactly("1-1#2");

        cluster.start("A", "1-1#2");
        cluster.fail("1-1#2", FailureKind.USER_CODE);
        cluster.advance(100_000);
        assertThat(cluster.published()).isEmpty();
    }

    @Test
    void aStragglerMustAlsoHaveRunThreeTimesTheMedian() {
        straggle(2, Policy.DEFAULT, false, 20_000);

        cluster.advance(59_750);
        assertThat(cluster.published()).isEmpty();
        cluster.advance(250);

        assertThat(cluster.published()).containsExactly("1-1#2");
    }

    @Test
    void aBackupNeedsAnIdleSlot() {
        straggle(1, Policy.DEFAULT, false, 1000);

        cluster.advance(100_000);

        assertThat(cluster.published()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void theFirstToFinishWinsAndTheOtherIsStopped(int first) {
        straggle(2, Policy.DEFAULT, false, 1000);
        cluster.advance(10_000);
        String other = "1-1#" + (3 - first);

        cluster.complete("1-1#" + first, other);

        assertThat(cluster.tasks.get("a/1-1").winner()).isEqualTo(first);
        assertThat(cluster.stateOf(other)).isEqualTo(AttemptState.SUPERSEDED);
        assertThat(cluster.stopped).containsExactly(other);
        assertThat(cluster.job().counters()).isEqualTo(Map.of("rows", 1L));
    }

    @Test
    void aBackupAvoidsTheStragglersWorkerAndIsSentAgainIfHandedBack() {
        straggle(2, Policy.DEFAULT, false, 1000);
        cluster.worker("B", 1);
        cluster.advance(10_000);

        cluster.finish("1-1#2", new TaskResult.Stopped(), 0);
        cluster.advance(250);

        assertThat(cluster.published()).containsExactly("1-1#2", "1-1#3");
        assertThat(cluster.message("1-1#3").avoid()).isEqualTo("A");
        assertThat(cluster.job().attempts().backups()).isEqualTo(1);
    }

    @Test
    void commandsGetNoBackupsByDefault() {
        straggle(2, Policy.DEFAULT, true, 1000);

        cluster.advance(100_000);

        assertThat(cluster.published()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aJobMayAskForTheOpposite(boolean commands) {
        straggle(2, new Policy(4, null, commands, 0), commands, 1000);

        cluster.advance(100_000);

        assertThat(cluster.published()).hasSize(commands ? 1 : 0);
    }

    @Test
    void theMedianIsThatOfAllRunTimes() {
        Random random = new Random(1);
        RunTimes times = new RunTimes();
        List<Long> all = new ArrayList<>();
        for (int count = 0; count < 500; count++) {
            all.add((long) random.nextInt(1000));
            times.add(all.get(count));

            assertThat(times.medianMillis())
                    .isEqualTo(all.stream().sorted().toList().get(count / 2));
        }
    }

    private void straggle(int slots, Policy policy, boolean commands, long medianMillis) {
        cluster.begin(slots, Script.spec(policy, 0), Script.chain(commands, 2));
        cluster.finish("1-0#1", new TaskResult.Completed(Script.output("1-0#1", 0, Map.of())), medianMillis);
        cluster.start("A", "1-1#1");
        cluster.published();
    }
}
