package dev.fanfold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.unstable.describe.InstalledJobs;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.cli.FakeShell.Result;
import dev.fanfold.jobs.BuiltInJobs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class UsageTest {
    @TempDir
    Path directory;

    private FakeShell shell;

    @BeforeEach
    void makeShell() throws IOException {
        shell = new FakeShell(directory);
        shell.write("in.txt", "a\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            rnu                                          | Unknown command 'rnu'.
            stauts 1                                     | Did you mean 'status'?
            sort in.txt                                  | Did you mean 'run sort'?
            --json run                                   | options come after its name.
            run                                          | JOB
            run wordcont in.txt                          | Unknown job 'wordcont'. Did you mean 'wordcount'?
            run grpe -e a in.txt                         | Unknown job 'grpe'.
            run com.example.Job in.txt                   | A class needs --jar FILE.
            run com.example.Job --jar no.jar in.txt      | Cannot read no.jar: No such file or directory.
            run com.example.Job --jar a --parm a=b in    | Did you mean '--param'?
            run com.example.Job --jar a --param a in     | 'a' is not of the form NAME=VALUE.
            run Missing.java in.txt                      | The job Missing.java does not exist.
            run .tmp in.txt                              | Unknown job '.tmp'.
            run a.Job --jar a --class B in.txt           | a.Job is neither.
            new words.txt                                | must end in .py or .java
            new word-count.java                          | 'word-count' cannot be the name of a class.
            run wordcount                                | No input is given.
            run wordcount missing.txt                    | missing.txt
            run wordcount *.none                         | *.none
            run wordcount - -                            | - is given twice
            run wordcount --reducer=2 in.txt             | Unknown option '--reducer'. Did you mean '--reducers'?
            run wordcount -n in.txt                      | Unknown option '-n'.
            run wordcount in.txt -o                      | --output needs a value: DIR.
            run wordcount in.txt -o a -o b               | only once
            run wordcount in.txt --output=               | '' is not a path.
            run wordcount in.txt --reducers 0            | '0' is not a whole number from 1 to 100000.
            run wordcount in.txt --memory lots           | 'lots' is not a size
            run wordcount in.txt --memory 900t           | FANFOLD_JAVA_OPTS
            run wordcount in.txt --max-record-size 2g    | over the limit of 1 GiB
            run wordcount in.txt --encoding klingon      | 'klingon' is not a known encoding
            run wordcount in.txt --compress rar -o out   | one of gzip or zstd
            run wordcount in.txt --compress gzip         | --compress needs an output directory.
            run wordcount in.txt --backups --no-backups  | exclude each other
            run wordcount in.txt --detach                | --detach needs a cluster.
            run wordcount in.txt --coordinator ftp://a   | is not a coordinator's URL
            run grep in.txt                              | grep needs a pattern and an input
            run checksum --check list in.txt             | 'in.txt' is one too many
            run each --command : --file a/x --file b/x - | a/x and b/x have one name
            run stream --mapper cat --file . in.txt      | --file . has no name for tasks to see.
            run stream --mapper cat --file /dev/null -   | /dev/null is not a regular file
            run each --command : --max-failed some in    | 'some' is not a whole number from 0 up.
            hadoop-streaming -input in.txt -frobnicate   | -frobnicate
            jobs                                         | No coordinator is named
            status                                       | ID
            status a b                                   | Unexpected argument 'b'.
            worker --slot 2                              | Did you mean '--slots'?
            cluster --port 70000                         | from 0 to 65535
            completion fish                              | bash and zsh only
            """)
    void wrongUsageExitsWith2AndAFewLinesThatNameTheCause(String line, String cause) {
        Result result = shell.run(line);

        assertThat(result.err()).startsWith("fanfold: ").contains(cause).doesNotContain("Exception");
        assertThat(result.err().lines()).hasSizeLessThanOrEqualTo(4);
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(leftovers()).isEmpty();
    }

    private String[] leftovers() {
        return shell.temporary
                .toFile()
                .list((parent, name) -> parent.toPath().resolve(name).toFile().list().length > 0);
    }

    static Stream<String> commands() {
        return Stream.concat(
                Arrays.stream(Verb.values()).map(Verb::word),
                new BuiltInJobs().names().stream().map(job -> "run " + job));
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyCommandHasHelpWithExamples(String command) {
        Result result = shell.run(command + " --help");

        assertThat(result.status()).isZero();
        assertThat(result.out())
                .startsWith("Usage: fanfold " + command + " ")
                .containsPattern("Examples?:\n  fanfold " + command);
        assertThat(shell.run("help " + command)).isEqualTo(result);
    }

    @Test
    void aJobsHelpExplainsItsOwnOptionsAndOnlyNamesTheCommonOnes() {
        assertThat(shell.run("run each --help").out())
                .containsSubsequence(
                        "Options:",
                        "--max-failed N",
                        "fails (0).",
                        "--file PATH",
                        "Running commands:",
                        "--env K=V",
                        "Options of every job",
                        "-o DIR",
                        "--reducers N",
                        "Examples:")
                .contains("--overwrite  --allow-empty")
                .doesNotContain("Reduce tasks");
        assertThat(shell.run("run --help").out()).contains("Reduce tasks", "Count each word.");
        assertThat(shell.run("run stream --help").out()).doesNotContain("hadoop");
    }

    @Test
    void everyJobIsListedUnderItsOwnName() {
        assertThat(InstalledJobs.all()).extracting(JobDescription::name).isEqualTo(InstalledJobs.names());
    }

    @Test
    void noArgumentsListTheCommandsOnStandardError() {
        Result result = shell.run("");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("hadoop-streaming", "List a cluster's jobs");
        assertThat(shell.run("--help").out()).isEqualTo(result.err());
    }

    @ParameterizedTest
    @CsvSource({"groupby --di, --distinct", "jobs/words.py --py, --python", "Visits.java --cl, --class"})
    void completionKnowsEachJobsOwnOptions(String typed, String option) throws Exception {
        Path script = shell.write("completion.bash", shell.run("completion").out());
        String press = "source \"$0\"; COMP_LINE='fanfold run " + typed + "'; COMP_WORDS=($COMP_LINE); COMP_CWORD=3;"
                + " _complete_fanfold; echo ${COMPREPLY[*]}";

        Process bash = new ProcessBuilder("bash", "-c", press, script.toString()).start();

        assertThat(bash.getInputStream()).hasContent(option);
    }

    @Test
    void verboseAddsTheStackTrace() {
        assertThat(shell.run("run wordcount --verbose").err()).contains("No input is given", "\tat dev.fanfold.cli");
    }
}
