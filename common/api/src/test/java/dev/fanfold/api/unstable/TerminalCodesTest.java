package dev.fanfold.api.unstable;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TerminalCodesTest {
    @Test
    void aLogLosesItsTerminalCodesAndKeepsItsText() {
        String log = "\033[1;31merror\033(B\033[m: a[0m]\033[K\n"
                + "\033]8;;file:///a.py\033\\a.py\033]8;;\007, \033[38:5:208mcafé\033";

        assertThat(TerminalCodes.strip(log)).isEqualTo("error: a[0m]\na.py, café");
    }
}
