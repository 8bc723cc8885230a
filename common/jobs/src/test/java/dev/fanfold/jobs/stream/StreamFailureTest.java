package dev.fanfold.jobs.stream;

import static dev.fanfold.jobs.stream.StreamTest.mapper;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.runtime.local.LocalJob;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamFailureTest {
    private static final String MANY_LINES = "a\n".repeat(300_000);

    @TempDir
    Path directory;

    @Test
    void showsCommandStatusStandardErrorAndPlace() {
        String command = "echo reporter:status:halfway >&2; printf '\\033[1;31mit\\033[0m \\007broke' >&2; exit 3";

        var failure = mapper(command).file("in.txt", "one\ntwo\n").run().failure();

        assertThat(failure.kind()).isEqualTo(FailureKind.USER_CODE);
        assertThat(failure.message())
                .contains("mapper exited with status 3", "in.txt, bytes 0-8", command, "last status: halfway")
                .contains("    it ?broke");
        assertThat(failure.trace()).isNull();
    }

    @Test
    void showsOnlyTheEndOfALongStandardError() {
        var failure = mapper("head -c 1048576 /dev/zero >&2; seq 50000 >&2; exit 1")
                .text("a")
                .run()
                .failure();

        assertThat(failure.message()).contains("49999\n    50000").hasSizeLessThan(1000);
    }

    @Test
    void namesAFailedReducerOrCombiner() {
        assertThat(mapper("cat")
                        .param("reducer", "exit 4")
                        .text(MANY_LINES)
                        .run()
                        .failure()
                        .message())
                .contains("reducer exited with status 4 on partition 0 of 1");
        assertThat(mapper("cat")
                        .param("combiner", "exit 5")
                        .param("reducer", "cat")
                        .text(MANY_LINES)
                        .run()
                        .failure()
                        .message())
                .contains("combiner exited with status 5");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "head -1",
                "cat | head -1",
                "(cat | cat | head -1)",
                "cat | { cat | head -1; }",
                "first=$(cat | head -1); echo $first",
                "false; head -1",
                "false | cat || head -1",
                "(sleep 0.1; echo a) & exit 0"
            })
    void succeeds(String command) {
        assertThat(mapper(command).text(MANY_LINES).splitSize(1 << 20).run().text())
                .isEqualTo("a\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "false | cat # status 1",
                "(exit 7) | yes | head -1 # status 7",
                "false | cat; echo done # status 1",
                "cat | head -1 && echo skipped # write ; in place of &&",
                "kill -PIPE $$ # (signal 13)",
                "kill -KILL $$ # out of memory",
                "grep z # add --ok-exit 1",
                "no-such-program # bash: line 1: no-such-program: command not found",
                "sh mapper.sh # with --file"
            })
    void fails(String command, String message) {
        assertThat(mapper(command).text(MANY_LINES).run().failure().message()).contains(message);
    }

    @Test
    void okExitCoversEachPartOfAPipeline() {
        assertThat(mapper("grep z | wc -l")
                        .param("ok-exit", "1,4")
                        .text("a\n")
                        .run()
                        .text())
                .isEqualTo("0\n");
        assertThat(mapper("(exit 2) | grep z")
                        .param("ok-exit", "1,4")
                        .text("a\n")
                        .run()
                        .failure()
                        .message())
                .contains("status 2");
    }

    @Test
    void saysWhatIsWrongWithAScriptsFirstLine() throws IOException {
        assertThat(failureOfScript("#!/bin/sh\r\ncat\r\n")).contains("first line of ./script ends in CRLF");
        assertThat(failureOfScript("#!/usr/bin/env sh\r\ncat\r\n")).contains("first line of ./script ends in CRLF");
        assertThat(failureOfScript("#!/no/python9\n")).contains("interpreter /no/python9", "not installed");
        assertThat(failureOfScript("#!/usr/bin/env python9\n")).contains("interpreter python9", "not installed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cat", "head -1", "true"})
    void aTruncatedInputFailsEvenIfTheMapperSucceeds(String command) throws IOException {
        byte[] noise = new byte[1 << 20];
        new Random(3).nextBytes(noise);
        noise[0] = '\n';
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(noise);
        }

        var failure = mapper(command)
                .file("cut.gz", Arrays.copyOf(packed.toByteArray(), 900_000))
                .run()
                .failure();

        assertThat(failure.kind()).isEqualTo(FailureKind.BAD_INPUT);
        assertThat(failure.message()).contains("cut.gz");
    }

    @Test
    void anEndlessLineFailsAtTheLimit() {
        var failure = mapper("cat /dev/zero")
                .param("reducer", "cat")
                .file("in.txt", "a\n")
                .run()
                .failure();

        assertThat(failure.message()).contains("in.txt", "limit of 64 MiB");
    }

    @Test
    void anInputLineOverTheLimitFailsWithItsPlace() {
        ReadOptions tenBytes = new ReadOptions(false, false, "UTF-8", 0, 10);

        assertThat(mapper("cat").read(tenBytes).text("a\n0123456789\n").run().lines())
                .hasSize(2);
        assertThat(mapper("cat")
                        .read(tenBytes)
                        .file("in.txt", "a\n0123456789x\n")
                        .run()
                        .failure()
                        .message())
                .contains("in.txt, byte 2", "limit of 10 bytes");
    }

    @Test
    void aLocaleThatIsNotInstalledIsNoPartOfAFailure() {
        assertThat(mapper("grep z")
                        .param("env", "LC_ALL=xx_XX.UTF-8")
                        .text("a\n")
                        .run()
                        .failure()
                        .message())
                .contains("--ok-exit")
                .doesNotContain("locale");
    }

    @Test
    void onlyTheAttemptThatSucceedsCounts() {
        String command =
                "echo reporter:counter:g,n,5 >&2; echo reporter:counter:g,n,x >&2; cat; ! mkdir \"$ONCE\" 2>&-";

        LocalJob.Result result = mapper(command)
                .param("env", "ONCE=" + directory.resolve("once"))
                .attempts(2)
                .text("a\n")
                .run();

        assertThat(result.text()).isEqualTo("a\n");
        assertThat(result.counter("g.n")).isEqualTo(5);
    }

    private String failureOfScript(String content) throws IOException {
        Path script = Files.writeString(directory.resolve("script"), content);
        return mapper("cat | ./script -v")
                .sideFile(script)
                .text("a\n")
                .run()
                .failure()
                .message();
    }
}
