package dev.fanfold.runtime.worker;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CoordinatorClockTest {
    private static final long MILLI = 1_000_000;

    @Test
    void followsTheReadingThatWasLeastDelayed() {
        CoordinatorClock clock = new CoordinatorClock();
        assertThat(clock.at(0)).isNull();

        clock.heard(50_000, 300 * MILLI);
        clock.heard(50_400, 400 * MILLI);
        clock.heard(50_500, 9000 * MILLI);

        assertThat(clock.at(10_000 * MILLI)).isEqualTo(60_000);
    }
}
