package dev.fanfold.jobs.python;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.runtime.local.LocalJob;
import dev.fanfold.scheduler.status.JobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledIf("hasPython")
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PythonJobTest {
    private static final String PYTHON = findPython();

    @TempDir
    Path directory;

    /** A version manager's python3 may take longer to find the real one than a test takes. */
    private static String findPython() {
        try {
            return new ProcessBuilder("python3", "-c", "import sys; print(sys.executable)")
                    .start()
                    .inputReader()
                    .readLine();
        } catch (IOException none) {
            return null;
        }
    }

    static boolean hasPython() {
        return PYTHON != null;
    }

    private LocalJob job(String script) throws IOException {
        return jobOn(PYTHON, script);
    }

    private LocalJob jobOn(String python, String script) throws IOException {
        Path file =
                Files.writeString(Files.createTempDirectory(directory, "job").resolve("job.py"), script);
        return LocalJob.of("python")
                .param("script", "job.py")
                .param("python", python)
                .sideFile(file)
                .attempts(1);
    }

    private static String failure(LocalJob job) {
        return job.run().failure().message();
    }

    @Test
    void valuesReachTheReducerInInputOrderWhateverTheSplitsAndTheMemory() throws IOException {
        Random random = new Random(14);
        StringBuilder input = new StringBuilder();
        Map<Integer, Long> expected = new TreeMap<>();
        for (int line = 0; line < 60_000; line++) {
            int key = random.nextBoolean() ? 7 : random.nextInt(20_000) - 10_000;
            input.append(key).append(' ').append(line).append('\n');
            expected.put(key, (expected.getOrDefault(key, 0L) * 31 + line) % 1_000_003);
        }
        String script = """
                def mapper(line):
                    key, value = map(int, line.split())
                    yield key, [value, "x" * 50]
                def reducer(key, values):
                    digest = 0
                    for value, _ in values:
                        digest = (digest * 31 + value) % 1_000_003
                    yield key, digest
                """;
        List<String> lines = expected.entrySet().stream()
                .map(pair -> pair.getKey() + "\t" + pair.getValue())
                .toList();

        assertThat(job(script).text(input.toString()).run().lines()).isEqualTo(lines);
        assertThat(job(script)
                        .text(input.toString())
                        .splitSize(150_000)
                        .threads(2)
                        .memory(8 << 20)
                        .run()
                        .lines())
                .isEqualTo(lines);
    }

    @Test
    void aCombinerRunsAsOftenAsMemoryFills() throws IOException {
        LocalJob.Result result =
                job("""
                def mapper(line):
                    for n in range(int(line)):
                        yield n % 3, 2
                def reducer(key, counts):
                    yield key, sum(counts)
                combiner = reducer
                """).text("300000\n1\n").threads(1).memory(4 << 20).run();

        assertThat(result.text()).isEqualTo("0\t200002\n1\t200000\n2\t200000\n");
        assertThat(result.status().counters()).containsEntry("fanfold.shuffle_records", 3L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'all', True", "'a\\0', 1"})
    void onesAreCountedUntilAnotherPairComes(String other) throws IOException {
        LocalJob job = job("""
            def mapper(line):
                for n in range(300_000):
                    yield "all", 1
                    yield f"é{n %% 60_000:05}", 1
                yield "", 1
                yield %s
                yield "all", "x"
                yield "all", 1
            def reducer(key, values):
                yield key, "".join(map(str, values))
            """.formatted(other)).text("x\n").threads(1).memory(4 << 20);

        boolean nul = other.contains("0");
        assertThat(job.run().lines())
                .hasSize(nul ? 60_003 : 60_002)
                .startsWith("\t1")
                .containsSequence("all\t" + "1".repeat(300_000) + (nul ? "x1" : "Truex1"), "é00000\t11111")
                .endsWith("é59999\t11111");
    }

    @Test
    void equalKeysMeetAndValuesKeepTheirTypesAsTheyWereWhenYielded() throws IOException {
        LocalJob job = job("""
                def mapper(line):
                    key, value = eval(line)
                    yield key, value
                    if isinstance(value, list):
                        value.append("later")
                def reducer(key, values):
                    yield repr((key, list(values)))
                """)
                .text("1.0, None\n(2, 'a'), (1, b'x')\n")
                .text("True, [1.0]\n10, True\n")
                .text("1, {3: False}\n(2.0, 'a'), 1\n9, 2**70\n");

        assertThat(job.splitSize(1).run().lines())
                .containsExactly(
                        "(1.0, [None, [1.0], {3: False}])",
                        "(9, [1180591620717411303424])",
                        "(10, [True])",
                        "((2, 'a'), [(1, b'x'), 1])");
    }

    @Test
    void eachKindOfResultIsWrittenItsWayAndPrintingIsNoneOfIt() throws IOException {
        LocalJob job = job("""
                import logging, os
                print("loading")
                def mapper(line):
                    print("noise"); logging.warning("noise"); os.system("echo noise; cat")
                    yield line
                    yield line, 1.5
                    yield (line, 2), [None, "é"]
                    yield {"line": line, "n": 1}
                """);

        assertThat(job.text("é\r\n").run().lines())
                .containsExactly("é", "é\t1.5", "é\t2\t[null,\"é\"]", "{\"line\":\"é\",\"n\":1}");
    }

    @Test
    void oneInterpreterIsSetUpOnceAndServesEveryTaskOfItsSlot() throws IOException {
        Path words = Files.writeString(directory.resolve("words.txt"), "side");
        LocalJob.Result result = job("""
                import fanfold
                calls = []
                def setup():
                    calls.append(fanfold.side_file("words.txt").read_text())
                def mapper(line):
                    calls.append(fanfold.input_file())
                    fanfold.count("lines", int(fanfold.param("step")))
                    yield " ".join(calls)
                """)
                .sideFile(words)
                .param("param", "step=2")
                .text("a\n")
                .text("b\n")
                .splitSize(1)
                .threads(1)
                .run();

        assertThat(result.lines()).containsExactly("side input-1", "side input-1 input-2");
        assertThat(result.status().counters()).containsEntry("lines", 4L);
    }

    @Test
    void stepsChainAndNamedInputsComeFirst() throws IOException {
        LocalJob job =
                job("""
                from fanfold import Input, Step
                reads = "rows"
                inputs = {"names": Input(lambda line: [line.split()], reads="lines")}
                def pay(row): yield row["id"], int(row["paid"])
                def total(id, values): yield next(values), sum(values)
                def turn(name, paid): yield -paid, name
                def names(paid, names): yield ",".join(names)
                steps = [Step(pay, reducer=total), Step(turn, reducer=names), Step(lambda names: [names.upper()])]
                """).file("paid.csv", "id,paid\n1,5\n2,9\n1,2\n").file("names", "names.txt", "1 ann\n2 bob\n");

        assertThat(job.run().lines()).containsExactly("BOB", "ANN");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "def reducer(key, values): yield key, sum(values)"})
    void aSkippedRecordLeavesNothing(String reducer) throws IOException {
        LocalJob.Result result = job("def mapper(line):\n yield line, 0.5\n yield line, 0.5 / int(line)\n" + reducer)
                .text("1\n0\n2\n")
                .maxBadRecords(1)
                .run();

        assertThat(result.text())
                .isEqualTo(reducer.isEmpty() ? "1\t0.5\n1\t0.5\n2\t0.5\n2\t0.25\n" : "1\t1.0\n2\t0.75\n");
        assertThat(result.status().skipped())
                .singleElement()
                .asString()
                .contains("input-1", "ZeroDivisionError", "job.py, line 3");
    }

    @Test
    void aSkippedFileTakesNoEarlierFilesPairsWithIt() throws IOException {
        LocalJob job = job("""
                reads = "files"
                def mapper(name, contents): yield "sum", int(contents)
                def reducer(key, values): yield key, sum(values)
                """).text("1").text("x").text("2").maxBadRecords(1);

        assertThat(job.run().text()).isEqualTo("sum\t3\n");
    }

    @Test
    void namedOutputsAreFoldersOfTheResult() throws IOException {
        Path out = directory.resolve("out");
        job("""
                import fanfold
                odd = fanfold.output("odd")
                def mapper(line):
                    if int(line) % 2: odd.write({"n": int(line)})
                    else: yield line
                """).text("1\n2\n3\n").output(out).run().text();

        assertThat(out.resolve("mr-out-0")).hasContent("2");
        assertThat(out.resolve("odd/mr-out-0.jsonl")).hasContent("{\"n\":1}\n{\"n\":3}");
    }

    @Test
    void anExceptionShowsTheUsersTracebackAndTheInputsLine() throws IOException {
        LocalJob job = job("def parse(line):\n    return int(line)\ndef mapper(line):\n    yield parse(line)\n")
                .text("1\n".repeat(70) + "x\n2\n");

        assertThat(failure(job))
                .contains(
                        "An exception on input-1, line 71",
                        "File \"job.py\", line 4, in mapper",
                        "return int(line)",
                        "ValueError")
                .doesNotContain("_task.py");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            def mapper(line): return line                                      | Write yield in place of return
            def mapper(line): return [next(iter(()))]                          | StopIteration
            def mapper(line): yield "ab"\\ndef reducer(k, v): yield k          | must yield a key and a value
            def mapper(line): yield [1], 1\\ndef reducer(k, v): yield k        | A key is a string
            def mapper(line): yield line, 1\\ndef reducer(k, v): yield 1 / 0   | exception on the key 'a'
            def mapper(line): yield line, 2\\ndef reducer(k, v): yield 0, 1\\ncombiner = reducer | must keep its key
            def mapper(line): yield line, 2\\ndef reducer(k, v): yield sum(v)\\ncombiner = reducer | in the combiner
            def mapper(line): yield {1, 2}                                     | cannot write the set
            def mapper(line): raise SystemExit(0)                              | SystemExit
            import os\\ndef mapper(line): os._exit(0)                          | ended with status 0 while it ran job.py on input-1
            import os\\ndef mapper(line): os.kill(os.getpid(), 9)              | (signal 9)
            """)
    void aMistakeIsNamed(String script, String message) throws IOException {
        assertThat(failure(job(script.replace("\\n", "\n")).text("a\na\n"))).contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            def mapper(line)                    | SyntaxError
            import no_such_package              | No module named 'no_such_package'
            def map(line): yield line           | has no mapper
            def mapper(_, line): yield line     | is called as mapper(line)
            async def mapper(line): yield line  | cannot be async
            mapper = str; reduce = lambda: 0    | has reduce and no reducer
            mapper = str; setup = {}            | rename yours
            open("words.txt")                   | Ship the file with --file
            import fanfold; fanfold.param("n")  | Add --param n=VALUE
            """)
    void aScriptThatCannotBeLoadedIsReportedOnceBeforeAnyTask(String script, String message) throws IOException {
        JobStatus status = job(script).text("a\n").attempts(4).run().status();

        assertThat(status.failure().message()).contains("The script cannot be loaded", message);
        assertThat(status.attempts().dispatched()).isEqualTo(1);
    }

    @Test
    void aMissingInterpreterIsNamed() throws IOException {
        assertThat(failure(jobOn("python0", "").text("a\n"))).contains("There is no python0");
    }

    @Test
    void aScriptMayHaveAStandardModulesNameAndSpawnProcesses() throws IOException {
        Path script = Files.writeString(directory.resolve("colorsys.py"), """
            import fanfold, multiprocessing
            END = fanfold.param("end", "?")
            def finish(word): return word + END
            def mapper(line):
                import colorsys
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    yield from pool.map(finish, [line, colorsys.rgb_to_hsv.__name__])
            """);
        LocalJob job = LocalJob.of("python")
                .param("script", "colorsys.py")
                .param("python", PYTHON)
                .param("param", "end=!")
                .sideFile(script);

        assertThat(job.text("a\n").run().lines()).containsExactly("a!", "rgb_to_hsv!");
    }

    @Test
    void aTableFormatNeedsDicts() throws IOException {
        assertThat(failure(job("def mapper(line): yield line, 1")
                        .param("output-format", "csv")
                        .text("a\n")))
                .contains("must yield dicts");
    }

    @Test
    void aKilledInterpreterIsReplacedForTheNextAttempt() throws IOException {
        LocalJob job =
                job("""
                import fanfold, os
                def mapper(line):
                    yield line
                    if line == "b" and not os.path.exists(fanfold.param("mark")):
                        open(fanfold.param("mark"), "w").close()
                        os.kill(os.getpid(), 9)
                """).param("param", "mark=" + directory.resolve("mark")).attempts(2);

        assertThat(job.text("a\nb\nc\n").run().text()).isEqualTo("a\nb\nc\n");
    }

    @Test
    void aTimeoutEndsAnInterpreterThatHangs() throws IOException {
        LocalJob job = job("import time\ndef mapper(line): time.sleep(300)")
                .text("a\n")
                .taskTimeout(Duration.ofSeconds(1));

        assertThat(job.run().failure().kind()).isEqualTo(FailureKind.TIMEOUT);
    }
}
