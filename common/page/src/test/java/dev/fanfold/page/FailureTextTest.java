package dev.fanfold.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.scheduler.status.Failure;
import org.junit.jupiter.api.Test;

class FailureTextTest {
    private static FailureText of(String message, String log) {
        return FailureText.of(new Failure(FailureKind.USER_CODE, message, "\033[2mat there", null, null), log, 3);
    }

    @Test
    void theLogKeepsOnlyWhatTheMessageDoesNotQuote() {
        String message =
                "It failed.\n  end of its standard error:\n    again\n    Traceback\n      a very lo...\n    \033[1mBoom";
        String log = "start\nagain\n\033[31magain\033[0m\nTraceback\nstatus: busy\n  a very long line\nBoom\n";

        assertThat(of(message, log))
                .isEqualTo(new FailureText(
                        message.replace("\033[1m", ""), "at there", "start\nagain\nstatus: busy", false));
    }

    @Test
    void aLongLogKeepsItsEnd() {
        assertThat(of("It failed at 4.\n...", "1\n2\n3\n4\n"))
                .extracting(FailureText::log, FailureText::logIsCut)
                .containsExactly("2\n3\n4", true);
    }
}
