package dev.fanfold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfold.cli.FakeShell.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class LocalRunTest {
    private static final String MD5_OF_A = "60b725f10c9c85c70d97880dfe8191b3";

    @TempDir
    Path directory;

    private FakeShell shell;

    @BeforeEach
    void makeShell() throws IOException {
        shell = new FakeShell(directory);
        shell.write("in/1.txt", "b a\n");
        shell.write("in/2.txt", "a\n");
    }

    @AfterEach
    void leavesNoScratch() throws IOException {
        try (Stream<Path> left = Files.walk(shell.temporary)) {
            assertThat(left.filter(Files::isRegularFile)).isEmpty();
        }
    }

    @Test
    void printsTheResultOnStandardOutputAndTheSummaryOnStandardError() {
        Result result = shell.run("run wordcount in");

        assertThat(result.status()).isZero();
        assertThat(result.out()).isEqualTo("a 2\nb 1\n");
        assertThat(result.err())
                .matches("wordcount read 2 files \\(6 bytes\\) and wrote 2 records \\(8 bytes\\) in .*\\.\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            groupby --by k --min v --max v --distinct v t.csv       | k,min_v,max_v,distinct_v/'=A1,2,2,1/x,1,3,2/
            groupby --by k --raw-keys t.csv                         | k,count/=A1,1/x,2/
            groupby --by k --mean v --top 1 --raw-keys t.csv        | k,mean_v/=A1,2/
            groupby --by k --top 1 --output-format jsonl t.csv      | {"k":"x","count":2}/
            groupby --by 1 --no-header --format tsv --top 1 t.csv   | 1,count/"'=A1,2",1/
            groupby --by 1 --no-header --format csv braces          | 1,count/{a},1/
            groupby --sum v --delimiter : --decimal comma colons    | sum_v/1.234/
            groupby --by k --sum v --sparse k.jsonl                 | k,sum_v/x,/
            sort -t , -k 2,2 -n -s t.csv                            | k,v/x,1/=A1,2/x,3/
            sort -t , -k 1,1 -u t.csv                               | =A1,2/k,v/x,1/
            grep -F -v -e x -e k, t.csv                             | =A1,2/
            wordcount --hidden dotted                               | seen 1/
            wordcount --follow-links dotted                         | a 1/
            wordcount --encoding UTF-16BE wide                      | w 1/
            stream --header --split-size 8 --mapper head t.csv      | k,v/x,1/k,v/=A1,2/x,3/
            stream --no-split --mapper tac t.csv                    | x,3/=A1,2/x,1/k,v/
            stream --ok-exit 1 --mapper false t.csv                 | ``
            """)
    void eachOptionHasItsEffect(String arguments, String lines) throws IOException {
        shell.write("t.csv", "k,v\nx,1\n=A1,2\nx,3\n");
        shell.write("braces", "{a}\n");
        shell.write("colons", "k:v\nx:1,234\n");
        shell.write("k.jsonl", "{\"k\":\"x\"}\n");
        shell.write("wide", "\0w\0\n");
        shell.write("dotted/.file", "seen\n");
        Files.createSymbolicLink(directory.resolve("dotted/link"), directory.resolve("in/2.txt"));

        Result result = shell.run("run -q " + arguments);

        assertThat(result.status()).isZero();
        assertThat(result.out()).isEqualTo(lines.replace('/', '\n'));
        assertThat(result.err().lines()).allMatch(line -> line.startsWith("Note: "));
    }

    @ParameterizedTest
    @CsvSource({"gzip,gz", "zstd,zst"})
    void compressedPartsCanBeTheNextJobsInput(String format, String suffix) {
        assertThat(shell.run("run wordcount in -o out --compress " + format).status())
                .isZero();

        assertThat(directory.resolve("out/mr-out-0." + suffix))
                .binaryContent()
                .isNotEqualTo("a 2\nb 1\n".getBytes(UTF_8));
        assertThat(shell.run("run sort -r out").out()).isEqualTo("b 1\na 2\n");
    }

    @Test
    void takesOptionsBeforeTheJob() {
        assertThat(shell.run("run --threads 1 -q sort -r in")).isEqualTo(new Result(0, "b a\na\n", ""));
    }

    @Test
    void writesPartsAndReplacesThemOnlyWhenAsked() {
        assertThat(shell.run("run wordcount in -o out --reducers 2").err()).contains("out (2 parts)");
        assertThat(shell.run("run sort in -o out").status()).isEqualTo(2);
        assertThat(shell.run("run sort in -o out --overwrite --reducers 1").status())
                .isZero();

        assertThat(directory.resolve("out").toFile().list()).containsExactlyInAnyOrder("mr-out-0", "_SUCCESS");
        assertThat(directory.resolve("out/mr-out-0")).hasContent("a\nb a\n");
    }

    @Test
    void readsStandardInputInItsPlaceAmongTheInputs() {
        Result result = shell.piping("piped a\n").run("run grep -H a in/2.txt - in/1.txt");

        assertThat(result.out()).isEqualTo("in/2.txt:a\n-:piped a\nin/1.txt:b a\n");
    }

    @Test
    void readsANamedPipe() throws Exception {
        new ProcessBuilder("mkfifo", "pipe")
                .directory(directory.toFile())
                .start()
                .waitFor();
        CompletableFuture<Result> run = shell.start("run sort pipe");

        Files.writeString(directory.resolve("pipe"), "2\n1\n");

        assertThat(run.get(2, MINUTES).out()).isEqualTo("1\n2\n");
    }

    @Test
    void refusesAnOutputBeforeItConsumesStandardInput() throws IOException {
        assertThat(shell.piping("precious\n").run("run sort - -o in").status()).isEqualTo(2);

        assertThat(shell.in).hasContent("precious");
    }

    @Test
    void optionValuesStayAsTyped() throws IOException {
        shell.write("odd.txt", "x=2\n-v\n@in\n=y\nw=1\n${user.home}\n--\n");

        assertThat(shell.run("run grep -F -e -v -e @in -e ${user.home} odd.txt").out())
                .isEqualTo("-v\n@in\n${user.home}\n");
        assertThat(shell.run("run grep -e=y -e -- odd.txt").out()).isEqualTo("=y\n--\n");
        assertThat(shell.piping("a=2\nb=1\n").run("run sort -t= -k2,2n -").out())
                .isEqualTo("b=1\na=2\n");
        assertThat(shell.piping("a z\t2\nb\t1\n").run("run sort -t\t -k2 -").out())
                .isEqualTo("b\t1\na z\t2\n");
        assertThat(shell.piping("😽= \n😽\n").run("run grep -", "-Fe😽= ").out())
                .isEqualTo("😽= \n");
        assertThat(shell.piping("a=2\nb=10\n").run("run sort -nrt = -k 2 -").out())
                .isEqualTo("b=10\na=2\n");
    }

    @Test
    void theSummaryCountsWhatWasPassedOverAndListsWhatWasSkipped() throws IOException {
        shell.write("rows/a.csv", "k,v\na,1\nb,oops\n");
        shell.write("rows/.hidden.csv", "k,v\n");
        String line = "run groupby --by k --sum v rows --max-bad-records 1";

        assertThat(shell.run(line).err()).containsIgnoringCase("passed over").contains("Skipped 1 bad record:", "oops");
        assertThat(shell.run(line + " --quiet").err()).startsWith("Skipped 1 bad record:");
    }

    @Test
    void jsonIsAllOfStandardErrorWhateverTheOutcome() {
        JsonNode succeeded =
                new JsonMapper().readTree(shell.run("run wordcount in --json").err());
        JsonNode failed =
                new JsonMapper().readTree(shell.run("run wordcount gone --json").err());

        assertThat(succeeded.get("state").asString()).isEqualTo("SUCCEEDED");
        assertThat(succeeded.get("inputBytes").asLong()).isEqualTo(6);
        assertThat(failed.get("failure").get("message").asString()).contains("gone");
    }

    @Test
    void aFailedJobExitsWith1AndShowsNoTraceOfFanfoldsOwn() {
        Result result = shell.run("run stream in -o out --attempts 1 --mapper", "printf 'no\\033[2J good' >&2; exit 3");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err())
                .startsWith("no\\x1b[2J good\n")
                .contains("\nfanfold: stream failed: ")
                .doesNotContain("\033", "\tat ");
        assertThat(directory.resolve("out")).doesNotExist();
    }

    @Test
    void shipsSideFilesAndShowsTheJobsCounters() throws IOException {
        shell.write("scripts/map.sh", "cat; echo reporter:counter:g,seen,1200 >&2");

        Result result = shell.run("run stream in/2.txt --file scripts/map.sh --mapper", "sh map.sh");

        assertThat(result.out()).isEqualTo("a\n");
        assertThat(result.err()).containsPattern("seen: 1,200");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--max-failed", "--max-bad-records"})
    void eitherLimitLetsEachGoOn(String limit) {
        Result result = shell.run("run each in " + limit + " 1 --attempts 1 --command", "grep b {}");

        assertThat(result.status()).isZero();
        assertThat(result.out()).isEqualTo("b a\n");
        assertThat(result.err()).contains("in/2.txt");
    }

    @Test
    void aChecksumThatDiffersExitsWith1AfterItsReportEvenIfNobodyReadsIt() throws IOException {
        assertThat(shell.run("run checksum --root in").out()).endsWith(MD5_OF_A + "  2.txt\n");
        shell.write("right.md5", MD5_OF_A + "  in/2.txt\n");
        shell.write("wrong.md5", MD5_OF_A + "  1.txt\n" + MD5_OF_A + "  2.txt\n");
        shell.write("empty.md5", "");

        assertThat(shell.run("run checksum --check right.md5 -q")).isEqualTo(new Result(0, "in/2.txt: OK\n", ""));
        assertThat(shell.run("run checksum --check empty.md5").status()).isEqualTo(1);
        assertThat(shell.run("run checksum --check wrong.md5 --root in -q"))
                .isEqualTo(new Result(1, "1.txt: FAILED\n2.txt: OK\n", "The check found 1 difference.\n"));
        shell.outputFailure = "Broken pipe";
        assertThat(shell.run("run checksum --check wrong.md5 --root in").status())
                .isEqualTo(1);
    }

    @Test
    void aReaderThatLeavesIsNoErrorButAFullDiskIs() {
        shell.outputFailure = "Broken pipe";
        assertThat(shell.run("run sort in -q")).isEqualTo(new Result(0, "", ""));

        shell.outputFailure = "No space left on device";
        assertThat(shell.run("run sort in"))
                .isEqualTo(new Result(1, "", "fanfold: Cannot write to standard output: No space left on device.\n"));
    }

    @Test
    void aTerminalGetsABarUntilCtrlCCancelsTheJob() throws Exception {
        shell.terminal = true;
        CompletableFuture<Result> run = shell.start("run stream in -o out --mapper", "sleep 600");
        await().atMost(2, MINUTES).until(() -> shell.err().matches("(?s).*\rstream +\\d+%.*"));

        shell.pressCtrlC();

        assertThat(run.get(2, MINUTES).status()).isEqualTo(130);
        assertThat(shell.err()).endsWith("\r\033[KInterrupted.\n");
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("in", ".tmp", ".cache");
        assertThat(shell.run("clean --list").out()).isEmpty();
    }

    @Test
    void hadoopStreamingTakesFanfoldsOptionsAmongHadoops() {
        Result result =
                shell.run("hadoop-streaming -input in --threads 1 -output out -mapper cat --quiet -reducer cat");

        assertThat(result).isEqualTo(new Result(0, "", ""));
        assertThat(directory.resolve("out/part-00000")).hasContent("a\t\nb a\t\n");
    }

    @Test
    void localOverridesTheCoordinatorOfTheEnvironment() {
        shell.environment.put("FANFOLD_COORDINATOR", "not a URL");

        assertThat(shell.run("run wordcount in").err()).contains("is not a coordinator's URL");
        assertThat(shell.run("run wordcount in --local").out()).isEqualTo("a 2\nb 1\n");
    }

    @Test
    void everyJobOfTheRehearsalSucceeds() throws IOException {
        assertThat(Rehearsal.rehearse()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"each --command", "stream --mapper"})
    void aDirectoryTravelsWithoutPythonsCaches(String job) throws IOException {
        shell.write("model/sub/weights", "");
        shell.write("model/sub/__pycache__/a.pyc", "");

        Result result = shell.run("run " + job, "find model/ -type f", "--file", "model/", "in/1.txt");

        assertThat(result.out()).isEqualTo("model/sub/weights\n");
    }
}
