package dev.fanfold.jobs.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.jobs.each.Each;
import dev.fanfold.jobs.stream.Stream;
import dev.fanfold.runtime.local.LocalJob;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    private final String secret = UUID.randomUUID().toString();

    @Test
    void aValueReachesTheCommandAndIsInNoProcesssArguments() {
        String command = "printenv KEY; ps -A -ww -o args=";

        for (LocalJob job :
                new LocalJob[] {mapper(command), LocalJob.of(new Each()).param("command", command)}) {
            var lines = job.param("env", "KEY=" + secret).text("a\n").run().lines();

            assertThat(lines).anyMatch(line -> line.startsWith("ps -A")).anyMatch(line -> line.contains("watchdog"));
            assertThat(lines).filteredOn(line -> line.contains(secret)).containsExactly(secret);
        }
    }

    @Test
    void aValueThatACommandPrintsIsNotInTheFailure() {
        var failure = mapper("echo reporter:status:using $KEY >&2; set -x; $KEY")
                .param("env", "KEY=" + secret)
                .text("a\n")
                .run()
                .failure();

        assertThat(failure.message())
                .contains("last status: using $KEY", "$KEY: command not found")
                .doesNotContain(secret);
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "=%s", "KEY=%s\0"})
    void aMalformedAssignmentIsRefusedWithoutBeingShown(String form) {
        var failure = mapper("cat")
                .param("env", form.formatted(secret))
                .text("a\n")
                .run()
                .failure();

        assertThat(failure.message()).contains("--env", "NAME=VALUE").doesNotContain(secret);
    }

    @Test
    void hidesEachLineOfAValueAndTheLongestFirst() {
        Secrets secrets = new Secrets(Map.of(
                "PEM", "first line\r\nsecond line\n",
                "PASS", "hunter22",
                "URL", "db://me:hunter22@host",
                "DEBUG", "1",
                "mapred_input_dir", "/data/books"));

        assertThat(secrets.hide("1: second line, db://me:hunter22@host, hunter22, /data/books"))
                .isEqualTo("1: $PEM, $URL, $PASS, /data/books");
    }

    private static LocalJob mapper(String command) {
        return LocalJob.of(new Stream()).param("mapper", command).attempts(1);
    }
}
