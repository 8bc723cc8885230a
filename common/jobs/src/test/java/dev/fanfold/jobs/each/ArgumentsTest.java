package dev.fanfold.jobs.each;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.runtime.local.LocalJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The placeholders of {@code each}, and its lists of arguments. */
class ArgumentsTest {
    @TempDir
    Path directory;

    private static LocalJob each(String command, String list) {
        return LocalJob.of("each")
                .param("command", command)
                .file("args", "list", list)
                .attempts(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a/b.tar.gz  | a/b.tar b.tar.gz a b.tar a/b.tar.gz
            a.d/b       | a.d/b b a.d b a.d/b
            b.c         | b b.c . b b.c
            /b          | /b b / b b
            x/../../y/z | x/../../y/z z x/../../y z y/z
            """)
    void cutsAPath(String path, String parts) {
        assertThat(each("echo {.} {/} {//} {/.} {rel}", path).run().lines()).containsExactly(parts);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a\nb c\n\na\n  \n-n\né", "\uFEFFa\r\nb c\r\n\r\na\r\n-n\r\né\r\n", "a\rb c\ra\r-n\ré\r"})
    void numbersTheLinesThatAreNotBlank(String list) {
        assertThat(each("printf '%s:%s\\n' {#} {}", list).run().lines())
                .containsExactly("1:a", "2:b c", "3:a", "4:-n", "5:é");
    }

    @Test
    void addsTheArgumentToACommandThatDoesNotNameIt() {
        assertThat(each("echo x", "a\nb\n").param("tag", "true").run().lines()).containsExactly("a\tx a", "b\tx b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"echo hi;", "echo hi &", "true &&", "cat <<E\nx\nE", "for x in a; do :; done"})
    void doesNotAddAnArgumentWhereItCouldBeCode(String command) {
        assertThat(each(command, "whoami").run().failure().message()).contains("Write {} where the argument belongs");
    }

    @Test
    void cutsColumnsAndLeavesTheShellsOwnBraces() {
        LocalJob.Result result = each("set -- q; echo {2/} {1} ${1} ${#} $(({3} + 1))", "$(echo no)|d/e|4\nshort\n")
                .param("colsep", "|")
                .param("max-failed", "1")
                .run();

        assertThat(result.lines()).containsExactly("e $(echo no) q 1 5");
        assertThat(result.status().skipped()).singleElement().asString().contains("short: it has no column 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"echo $(({} + 1))", "x={}; [[ $x -eq 1 ]]", "let y={}"})
    void aCalculationRunsNoArgument(String command) {
        Path proof = directory.resolve("ran");

        assertThat(each(command, "a[$(touch " + proof + ")]").run().failure().message())
                .contains("The command was not run");
        assertThat(proof).doesNotExist();
    }

    @Test
    void makesTheFoldersOfARelativePath() throws IOException {
        for (String name : List.of("in/a/x.log", "in/b +/x.log")) {
            Files.createDirectories(directory.resolve(name).getParent());
            Files.writeString(directory.resolve(name), name);
        }

        LocalJob.of("each")
                .param("command", "cat > {out}/{rel}.copy")
                .input(directory.resolve("in"))
                .output(directory.resolve("out"))
                .run()
                .bytes();

        assertThat(directory.resolve("out/a/x.log.copy")).hasContent("in/a/x.log");
        assertThat(directory.resolve("out/b +/x.log.copy")).hasContent("in/b +/x.log");
    }

    @Test
    void aRetryRunsOnlyWhatHasNotSucceeded() throws IOException {
        Path ran = directory.resolve("ran");
        String command = "echo {} >> " + ran
                + "; echo reporter:counter:a,b,1 >&2; head -c 300000 /dev/zero; [ {} != c ] || ! mkdir "
                + directory.resolve("once");

        LocalJob.Result result =
                each(command, "a\na\nb\nc\nd\n").noSplit().attempts(2).run();

        assertThat(Files.readAllLines(ran)).containsExactly("a", "a", "b", "c", "c", "d");
        assertThat(result.bytes()).hasSize(5 * 300_000);
        assertThat(result.counter("a.b")).isEqualTo(5);
    }
}
