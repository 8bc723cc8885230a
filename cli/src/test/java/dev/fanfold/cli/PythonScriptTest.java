package dev.fanfold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.cli.FakeShell.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PythonScriptTest {
    @TempDir
    Path directory;

    private FakeShell shell;

    @BeforeEach
    void makeShell() throws IOException {
        shell = new FakeShell(directory);
        shell.write("in", "b a b\n");
    }

    @Test
    void aNewJobRunsUnderItsFilesName() {
        assertThat(shell.run("new jobs/words.py").out()).contains("fanfold run jobs/words.py INPUT");

        Result result = shell.run("run jobs/words.py in");

        assertThat(result.out()).isEqualTo("a\t1\nb\t2\n");
        assertThat(result.err()).startsWith("words.py read 1 file");
    }

    @Test
    void takesItsModulesAlongAndRunsTheInterpreterByItsLink() throws IOException {
        shell.write("jobs/job.py", "import os, helper\ndef mapper(line):\n    yield helper.name + os.environ['AS']\n");
        shell.write("jobs/helper.py", "from pkg.names import name\n");
        shell.write("jobs/pkg/names.py", "name = 'started as '\n");
        Path program = shell.write("real", "#!/bin/sh\nAS=$0 exec python3 \"$@\"\n");
        assertThat(program.toFile().setExecutable(true)).isTrue();
        Path link = Files.createSymbolicLink(directory.resolve("jobs/python"), program);

        Result result = shell.run("run --python jobs/python jobs/job.py --file jobs/helper.py in");

        assertThat(result.out()).as(result.err()).isEqualTo("started as " + link + "\n");
    }

    @Test
    void refusesAMissingScriptAndAnInputThatTheJobDoesNotRead() {
        assertThat(shell.run("run words.py in").err()).contains("The job words.py does not exist.");
        shell.run("new words.py");

        Result result = shell.run("run words.py --input users=in in");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("users").doesNotContain("Unknown option");
    }
}
