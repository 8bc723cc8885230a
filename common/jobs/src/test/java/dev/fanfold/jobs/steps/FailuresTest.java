package dev.fanfold.jobs.steps;

import static dev.fanfold.api.Codec.LONG;
import static dev.fanfold.api.Codec.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.Job;
import dev.fanfold.api.Plan;
import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.runtime.local.LocalJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a Java job's author sees when the job or its input is wrong. */
class FailuresTest {
    private static final Job SUM = plan -> plan.lines()
            .mapToLong(STRING, (line, out) -> {
                out.emit("lines", 1);
                out.emit("sum", Long.parseLong(line));
            })
            .combine(Long::sum)
            .write();

    @TempDir
    Path directory;

    @Test
    void anExceptionShowsItsTraceAndTheLine() {
        var failure =
                LocalJob.of(SUM).file("n.txt", "1\n2\nx\n").attempts(1).run().failure();

        assertThat(failure.kind()).isEqualTo(FailureKind.USER_CODE);
        assertThat(failure.message()).contains("n.txt, line 3 (byte 4)", "NumberFormatException");
        assertThat(failure.trace()).contains("FailuresTest.java").doesNotContain("dev.fanfold.engine");
    }

    @Test
    void aSkippedRecordIsListedAndLeavesNothingBehind() {
        LocalJob.Result result =
                LocalJob.of(SUM).file("n.txt", "1\nx\n2\n").maxBadRecords(1).run();

        assertThat(result.lines()).containsExactly("lines 2", "sum 3");
        assertThat(result.counter(Counters.BAD_RECORDS)).isEqualTo(1);
        assertThat(result.status().skipped()).singleElement().asString().contains("n.txt, line 2");
    }

    @Test
    void theLimitOnBadRecordsHoldsForTheWholeJob() {
        for (int size : new int[] {2, 100}) {
            assertThat(LocalJob.of(SUM)
                            .text("x\ny\n")
                            .maxBadRecords(1)
                            .splitSize(size)
                            .attempts(1)
                            .run()
                            .failure())
                    .isNotNull();
        }
    }

    @Test
    void aFailureThatTheMapperSwallowsStillFailsTheJob() {
        Job careless = plan -> plan.lines()
                .map(STRING, LONG, (line, out) -> {
                    try {
                        out.emit(line, 1L);
                    } catch (RuntimeException e) {
                        plan.task().log("ignored " + e);
                    }
                })
                .partitionBy((key, count) -> -1)
                .write();

        assertThat(LocalJob.of(careless)
                        .text("a\n")
                        .reducers(2)
                        .output(directory.resolve("out"))
                        .attempts(1)
                        .run()
                        .failure()
                        .message())
                .contains("-1 out of bounds");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aReplacedInputFailsTheJobAndAGrownOneIsReadToItsLastWholeLine() throws IOException {
        Path log = Files.writeString(directory.resolve("log"), "one\ntw");
        Function<Plan.Action, LocalJob.Result> afterPlanning = change -> LocalJob.of(plan -> {
                    plan.onSetUp(change);
                    plan.text().write();
                })
                .input(log)
                .run();

        assertThat(afterPlanning
                        .apply(() -> Files.writeString(log, "o\nthree\n", StandardOpenOption.APPEND))
                        .lines())
                .containsExactly("one");
        assertThat(afterPlanning
                        .apply(() -> Files.move(
                                Files.writeString(directory.resolve("new"), "x".repeat(99)),
                                log,
                                StandardCopyOption.REPLACE_EXISTING))
                        .failure()
                        .message())
                .contains("log was replaced");
    }

    @Test
    void aGrownInputLosesNoLineThatWasWhole() throws IOException {
        String[][] growths = {{"a\rb\r", "c\r"}, {"a\rb\rc", "d"}, {"a\nb", "\nc"}, {"a\nb\n", "\n"}, {"a\r\nb\r", "\n"}
        };
        for (String[] growth : growths) {
            Path log = Files.writeString(directory.resolve("log"), growth[0]);
            Job job = plan -> {
                plan.onSetUp(() -> Files.writeString(log, growth[1], StandardOpenOption.APPEND));
                plan.text().write();
            };

            assertThat(LocalJob.of(job).input(log).run().lines()).containsExactly("a", "b");
        }
    }

    @Test
    void eachRejectionCountsAfterAShuffleAndInABlock() {
        Job afterShuffle = plan -> plan.lines()
                .map(STRING, LONG, (line, out) -> out.emit(line, 1L))
                .entries()
                .map(STRING, (pair, out) -> plan.task().reject(pair.key()))
                .write();
        Job inBlock = plan -> plan.passages()
                .map(
                        STRING,
                        (passage, out) ->
                                passage.words().forEach(word -> plan.task().reject("unwanted")))
                .write();

        for (Job job : new Job[] {afterShuffle, inBlock}) {
            assertThat(LocalJob.of(job).text("a\nb\nc\n").maxBadRecords(3).run().counter(Counters.BAD_RECORDS))
                    .isEqualTo(3);
            assertThat(LocalJob.of(job)
                            .text("a\nb\nc\n")
                            .maxBadRecords(2)
                            .run()
                            .failure()
                            .message())
                    .contains("--max-bad-records");
        }
    }

    @Test
    void aJoinOfKeysInDifferentEncodingsIsRefused() {
        Job job = plan -> plan.lines()
                .map(STRING, LONG, (line, out) -> out.emit(line, 1L))
                .join(plan.lines().map(STRING.descending(), LONG, (line, out) -> out.emit(line, 2L)))
                .write();

        assertThat(refusal(LocalJob.of(job).text("a\n"))).contains("different codecs");
    }

    @Test
    void aJobThatDoesNotFitItsSubmissionIsRefusedByName() {
        assertThat(refusal(LocalJob.of("wordcont").text(""))).contains("wordcont", "wordcount");
        assertThat(refusal(LocalJob.of(plan -> {}).text(""))).contains("write()");
        assertThat(refusal(LocalJob.of(plan -> plan.param("limit")).text(""))).contains("--param limit=");
        assertThat(refusal(
                        LocalJob.of(plan -> plan.input("users").text().write()).text("")))
                .contains("--input users=");
        assertThat(refusal(LocalJob.of(SUM).text("").input("extra", directory))).contains("does not read", "extra");
        assertThat(refusal(LocalJob.of(SUM).text("").read(new ReadOptions(false, false, "klingon", 0, 9))))
                .contains("klingon");
        assertThat(refusal(LocalJob.of(plan -> IntStream.range(0, 600).forEach(i -> plan.counter("c" + i)))
                        .text("")))
                .contains("480 counters");
    }

    private static String refusal(LocalJob job) {
        var failure = job.run().failure();
        assertThat(failure.kind()).isEqualTo(FailureKind.USAGE);
        return failure.message();
    }
}
