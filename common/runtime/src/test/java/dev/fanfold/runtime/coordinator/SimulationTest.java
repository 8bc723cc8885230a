package dev.fanfold.runtime.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.scheduler.status.AttemptStatus;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final long FIRST = Long.getLong("simulation.first", 0);
    private static final long SEEDS = Long.getLong("simulation.seeds", 1000);

    @Test
    void everySeedKeepsTheInvariantsAndFinishes() {
        Map<String, Long> seen = new TreeMap<>();
        for (long seed = FIRST; seed < FIRST + SEEDS; seed++) {
            Simulation world = Simulation.run(seed);
            seen.merge("steps", world.agenda.steps(), Long::sum);
            world.noted().forEach((what, count) -> seen.merge(what, count, Long::sum));
            for (AttemptStatus attempt : world.attempts()) {
                seen.merge(attempt.state().name(), 1L, Long::sum);
                seen.merge("backups", attempt.backup() ? 1L : 0, Long::sum);
                seen.merge("alone", attempt.alone() ? 1L : 0, Long::sum);
                seen.merge("stale reports", attempt.staleReportAt() != null ? 1L : 0, Long::sum);
            }
        }
        System.out.println(SEEDS + " seeds: " + seen);

        if (SEEDS >= 1000) {
            assertThat(seen).as("what the faults led to").doesNotContainValue(0L);
            assertThat(seen)
                    .containsKeys("FAILED", "RETURNED", "LOST", "DROPPED", "SUPERSEDED", "REVOKED", "CANCELLED")
                    .containsKeys("reused", "reused without a file", "needed a file that was not kept");
        }
    }

    @Test
    void aSeedReplaysExactly() {
        for (long seed = 0; seed < 20; seed++) {
            Simulation first = Simulation.run(seed);
            Simulation second = Simulation.run(seed);

            assertThat(second.attempts()).isEqualTo(first.attempts());
            assertThat(second.agenda.steps()).isEqualTo(first.agenda.steps());
        }
    }
}
