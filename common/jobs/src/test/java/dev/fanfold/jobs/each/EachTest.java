package dev.fanfold.jobs.each;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.runtime.local.LocalJob;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EachTest {
    @TempDir
    Path directory;

    private static LocalJob each(String command) {
        return LocalJob.of("each").param("command", command).attempts(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cat {}",
                "cat \"{}\"",
                "cat '{}'",
                "cat < {}",
                "cat",
                "echo \"$(cat {})\"",
                "echo \"$(cat '{}')\"",
                ": \"it's\"; cat {}",
                "sh -c 'cat \"$1\"' sh {}",
                "awk 'BEGIN {} 1' < {}"
            })
    void aNameIsOneArgumentAndNeverCode(String command) throws IOException {
        Path input = Files.createDirectory(directory.resolve("in"));
        List<String> names = List.of(
                "$(touch%20x)",
                "'%22%60touch%20x%60",
                "*",
                "-n",
                "a%0Ab%0A",
                "a%20b;%20touch%20x",
                "c%5Cx41%25s",
                OS.MAC.isCurrentOs() ? "caf%C3%A9" : "caf%E9%81%82%88%01");
        for (int i = 0; i < names.size(); i++) {
            Files.writeString(Path.of(URI.create(input.toUri() + names.get(i))), i + "\n");
        }

        for (String typed : List.of(command, command + "; ls")) {
            assertThat(each(typed).input(input).run().lines()).containsExactly("0", "1", "2", "3", "4", "5", "6", "7");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"sh -c 'cat {}'", "/bin/bash -o pipefail -ec \"cat \\\"{}\\\"\"", "eval cat {}", "sh -c {}"})
    void refusesToPutANameInAnotherShellsCode(String command) {
        var failure = each(command).text("a").run().failure();

        assertThat(failure.kind()).isEqualTo(FailureKind.USAGE);
        assertThat(failure.message()).contains("Pass it as an argument");
    }

    @Test
    void givesFilesAsStoredAndAddsNothingToWhatIsPrinted() {
        byte[] gzipStart = {0x1f, (byte) 0x8b, 8};

        assertThat(each("cat {}; printf .")
                        .file("a.gz", gzipStart)
                        .file("empty", "")
                        .run()
                        .bytes())
                .containsExactly(0x1f, 0x8b, 8, '.', '.');
    }

    @Test
    void aFailureNamesTheFile() {
        var failure =
                each("grep ok {}").file("a", "ok\n").file("b.txt", "no\n").run().failure();

        assertThat(failure.kind()).isEqualTo(FailureKind.USER_CODE);
        assertThat(failure.message()).contains("status 1", "b.txt", "command: grep ok {}");
    }

    @Test
    void filesInOutJoinTheOutputUnlessTheirRunFailed() throws IOException {
        Path output = directory.resolve("out");

        LocalJob.Result result = threeFiles("mkdir {out}/d; cp {} '{out}/d/'; cat {}; grep -q ok {}", 1)
                .output(output)
                .run();

        assertThat(result.counter("fanfold.bad_records")).isEqualTo(1);
        assertThat(output.resolve("d").toFile().list()).containsExactlyInAnyOrder("a", "c");
        StringBuilder printed = new StringBuilder();
        try (Stream<Path> files = Files.list(output)) {
            for (Path part : files.filter(file -> file.toString().contains("mr-out"))
                    .sorted()
                    .toList()) {
                printed.append(Files.readString(part));
            }
        }
        assertThat(printed).hasToString("ok 1\nok 3\n");
    }

    @Test
    void failsPastMaxFailed() {
        assertThat(threeFiles("grep 2 {}", 2).run().lines()).containsExactly("no 2");
        assertThat(threeFiles("grep 2 {}", 1)
                        .splitSize(1L << 30)
                        .run()
                        .failure()
                        .message())
                .contains("exited with status 1", "more files than the 1 that --max-failed allows")
                .doesNotContain("--max-bad-records");
        assertThat(threeFiles("grep 2 {}", 1).splitSize(1).run().failure().message())
                .contains("At least 2", "--max-failed allows 1", "a: exit status 1")
                .doesNotContain("--max-bad-records");
    }

    @Test
    void twoResultsOfOneNameFailTheJob() {
        Path output = directory.resolve("out");

        assertThat(threeFiles("cp {} {out}/same", 0)
                        .output(output)
                        .run()
                        .failure()
                        .message())
                .contains("same");
        assertThat(output).doesNotExist();
    }

    private static LocalJob threeFiles(String command, int maxFailed) {
        return each(command)
                .param("max-failed", String.valueOf(maxFailed))
                .file("a", "ok 1\n")
                .file("b", "no 2\n")
                .file("c", "ok 3\n");
    }
}
