package dev.fanfold.coordinator.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ExcerptTest {
    @Test
    void aLogLosesItsTerminalCodesAndKeepsItsText() {
        String log = "\033[1;31merror\033(B\033[m: a[0m]\033[K\n"
                + "\033]8;;file:///a.py\033\\a.py\033]8;;\007, \033[38:5:208mcafé\033";

        assertThat(Excerpt.endOf(log.getBytes(UTF_8), 2).text()).isEqualTo("error: a[0m]\na.py, café");
    }
}
