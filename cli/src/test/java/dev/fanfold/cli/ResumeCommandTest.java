package dev.fanfold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.runtime.kept.KeptRuns;
import dev.fanfold.storage.Storages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResumeCommandTest {
    @TempDir
    Path directory;

    private FakeShell shell;
    private Path ran;

    @BeforeEach
    void setUp() throws IOException {
        shell = new FakeShell(directory);
        ran = directory.resolve("ran");
        for (String name : List.of("a", "b", "c")) {
            shell.write("in/" + name, name.equals("b") ? "bad\n" : name + "\n");
        }
        shell.write(
                "work",
                "#!/bin/sh\nbasename $1 >> " + ran + "\nif grep -q bad $1; then echo broken >&2; exit 3; fi\ncat $1\n");
    }

    private FakeShell.Result each(String options) throws IOException {
        Files.writeString(ran, "");
        return shell.run(
                "run each in --file work --attempts 1 --threads 1 -o out" + options,
                "--command",
                "work {} > {out}/{rel}");
    }

    @Test
    void afterAFailureSaysHowToGoOnAndDoesOnlyTheRest() throws IOException {
        FakeShell.Result failed = each("");
        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.err()).startsWith("broken\n").contains("--max-failed", "run the same command with --resume");
        shell.write("in/b", "b\n");

        FakeShell.Result resumed = each(" --resume");

        assertThat(resumed.status()).isZero();
        assertThat(Files.readAllLines(ran)).doesNotContain("a").contains("b");
        assertThat(directory.resolve("out/a")).hasContent("a");
    }

    @Test
    void addsFailedAndNewFilesToTheOutputAndDropsRemovedOnes() throws IOException {
        assertThat(each(" --max-failed 1 --joblog log").err()).contains("Skipped 1 failed command under --max-failed");
        shell.write("in/b", "b\n");
        shell.write("in/0", "0\n");
        Files.delete(directory.resolve("in/c"));

        assertThat(each(" --resume --joblog log").err()).contains("the results of 1 command");

        assertThat(Files.readAllLines(ran)).containsExactly("0", "b");
        assertThat(directory.resolve("out").toFile().list())
                .contains("0", "a", "b")
                .doesNotContain("c");
        assertThat(Files.readAllLines(directory.resolve("log")))
                .map(line -> line.split("\t", 3)[2])
                .containsExactly("status\targument", "0\tin/a", "3\tin/b", "0\tin/c", "0\tin/0", "0\tin/b");
    }

    @Test
    void aMendedScriptCountsAsAChangeUnlessItsWorkIsToBeKept() throws IOException {
        each(" --max-failed 1");
        shell.write("work", "#!/bin/sh\nbasename $1 >> " + ran + "\ncat $1\n");

        assertThat(each(" --resume").err()).contains("the file work has changed", "--keep-finished", "--overwrite");
        assertThat(ran).isEmptyFile();
        assertThat(each(" --keep-finished").status()).isZero();
        assertThat(ran).hasContent("b");
    }

    @Test
    void aChangedOptionReusesNothingAndSaysWhy() {
        shell.run("run grep a in --resume");

        assertThat(shell.run("run grep c in --resume").err())
                .contains("Nothing was reused, because the option --regexp has changed");
    }

    @Test
    void saysWhyNothingOfAnEarlierRunIsReused() throws IOException {
        String run = "run wordcount in -o out --no-split --split-size 1 --reducers 1";
        shell.run(run);
        shell.write("in/a", "other words\n");
        assertThat(shell.run(run + " --resume").err())
                .contains("Nothing was reused, because the output of 2 finished tasks was not kept");

        for (String name : List.of("a", "b", "c")) {
            shell.write("in/" + name, "all new " + name + "\n");
        }
        assertThat(shell.run(run + " --resume").err()).contains("Nothing was reused, because the input has changed");
        assertThat(shell.run(run + " --resume").err()).doesNotContain("Nothing was reused");

        shell.run("run each in --command false --max-failed 3 -o none");
        assertThat(shell.run("run each in --command false --max-failed 3 -o none --allow-empty --resume")
                        .err())
                .contains("Nothing was reused, because earlier runs have kept no result");
    }

    @ParameterizedTest
    @CsvSource({"wordcount in, mr-out-0", "each in --command cp${IFS}{}${IFS}{out}, a"})
    void anUnchangedResumeLeavesTheOutputUntouched(String job, String file) throws IOException {
        String run = "run " + job + " -o out";
        shell.run(run);
        Map<Path, Object> before = inodesAndTimes();

        for (int round = 0; round < 2; round++) {
            assertThat(shell.run(run + " --resume").err()).contains("left untouched");
            assertThat(inodesAndTimes()).isEqualTo(before);
        }
        assertThat(directory.toFile().list()).noneMatch(name -> name.startsWith(".fanfold-staging"));

        String result = Files.readString(directory.resolve("out/" + file));
        shell.write("out/" + file, result.replace('a', 'x'));
        assertThat(shell.run(run + " --resume").err()).doesNotContain("left untouched");
        assertThat(directory.resolve("out/" + file)).hasContent(result);
    }

    private Map<Path, Object> inodesAndTimes() throws IOException {
        Map<Path, Object> states = new HashMap<>();
        try (Stream<Path> tree = Files.walk(directory.resolve("out"))) {
            for (Path path : tree.toList()) {
                states.put(path, Files.readAttributes(path, "fileKey,lastModifiedTime"));
            }
        }
        return states;
    }

    @Test
    void otherThreadsAreNoChange() throws IOException {
        shell.write("large", ("word".repeat(20) + "\n").repeat(220_000));
        shell.run("run wordcount large -o out --resume --threads 1");

        assertThat(shell.run("run wordcount large -o out --resume --threads 2").err())
                .contains("Reused from earlier runs: 2 of 2 tasks");
    }

    @Test
    void doesNotReplaceAnOutputThatAnotherRunHasWritten() throws IOException {
        shell.run("run wordcount in -o out");
        shell.environment.put("FANFOLD_KEPT", "elsewhere");
        shell.run("run sort in -o out --overwrite");
        shell.environment.remove("FANFOLD_KEPT");

        assertThat(shell.run("run wordcount in -o out --resume").err()).contains("add --overwrite");
        assertThat(directory.resolve("out/mr-out-0")).hasContent("a\nbad\nc");
    }

    @Test
    void aShuffleResumesWithTheSeedThatItDrew() throws IOException {
        shell.write("numbers", IntStream.range(0, 100).mapToObj(i -> i + "\n").collect(Collectors.joining()));

        assertThat(shell.run("run shuffle numbers --resume").out())
                .hasLineCount(100)
                .isEqualTo(shell.run("run shuffle numbers --resume").out());
    }

    @Test
    void cleanListsAndRemovesKeptWorkButNoOutput() throws IOException {
        each(" --max-failed 1");
        assertThat(shell.run("clean --list").out())
                .contains("each", "succeeded", directory.resolve("out").toString());
        assertThat(shell.run("clean nope").status()).isEqualTo(2);

        assertThat(shell.run("clean").err()).contains("1 run");

        assertThat(shell.run("clean --list -q")).isEqualTo(new FakeShell.Result(0, "", ""));
        assertThat(directory.resolve(".cache/fanfold/kept").toFile().list()).containsExactly("swept");
        assertThat(directory.resolve("out/a")).hasContent("a");
    }

    @Test
    void oldWorkExpiresAndGivesWayToNewer() throws IOException {
        for (String out : List.of("x", "y", "z")) {
            shell.run("run wordcount in -o " + out);
        }
        KeptRuns kept = new KeptRuns(
                Storages.standard(), directory.resolve(".cache/fanfold/kept").toUri());

        kept.sweepIfDue(Instant.now().plus(Duration.ofDays(1)), KeptRuns.MAX_BYTES);
        assertThat(kept.list()).hasSize(3);
        kept.sweepIfDue(Instant.now().plus(Duration.ofDays(1)), 1);
        assertThat(kept.list()).hasSize(1);
        kept.sweepIfDue(Instant.now().plus(Duration.ofDays(31)), KeptRuns.MAX_BYTES);
        assertThat(kept.list()).isEmpty();
    }

    @Test
    void tellsOfFilesThatACommandLeavesBehind() {
        assertThat(shell.run("run each in -q --command", "touch left").err())
                .contains("left in their working directory");
    }

    @Test
    void streamAddsNoLineEndToRawBytes() {
        assertThat(shell.piping("a\nb").run("run stream - --raw --mapper cat").out())
                .isEqualTo("a\nb");
        assertThat(shell.run("run stream in --raw --mapper", "printf x").out()).isEqualTo("xxx");
    }
}
