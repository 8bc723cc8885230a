package dev.fanfold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.cli.FakeShell.Result;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JavaSourceTest {
    private static final String IMPORTS = "import dev.fanfold.api.*;\n";

    /** The compiler notes the unchecked call, which shows whether it has run. */
    private static final String NOTED = IMPORTS + job("Noted", "new java.util.ArrayList().add(line)");

    @TempDir
    Path directory;

    private FakeShell shell;

    @BeforeEach
    void makeShell() throws IOException {
        shell = new FakeShell(directory);
        shell.write("in", "b a b\n");
    }

    private static String job(String name, String result) {
        return "class " + name + " implements Job { public void define(Plan plan) { plan.lines().map(line -> " + result
                + ").write(); } }\n";
    }

    private List<Path> cached(String suffix) throws IOException {
        try (Stream<Path> files = Files.list(directory.resolve(".cache/fanfold/compiled"))) {
            return files.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"jobs/Words.java", "Job.java", "Text.java", "Long.java"})
    void aNewJobRunsAndIsNeverOverwritten(String file) throws IOException {
        assertThat(shell.run("new " + file).out()).contains("fanfold run " + file + " INPUT");
        assertThat(shell.run("run " + file + " in").out()).isEqualTo("a 1\nb 2\n");

        Path mine = shell.write(file, "mine");
        assertThat(shell.run("new " + file).status()).isEqualTo(2);
        assertThat(mine).hasContent("mine");
    }

    @Test
    void errorsReadAsJavacsDo() throws IOException {
        shell.write("src/Bad.java", "class Bad {\n  int x = y;\n}\n");

        Result result = shell.run("run src/Bad.java in");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err())
                .startsWith("src/Bad.java:2: error: cannot find symbol\n  int x = y;\n          ^\n")
                .endsWith("1 error\n");
    }

    @Test
    void compilesOnceAndAgainToTheSameBytesIfTheCacheIsDamaged() throws IOException {
        shell.write("Noted.java", NOTED);
        assertThat(shell.run("run Noted.java in -o out").err()).contains("unchecked");
        assertThat(shell.run("run Noted.java in").err()).startsWith("Noted read");
        Path jar = cached(".jar").get(0);
        byte[] whole = Files.readAllBytes(jar);

        for (Path damaged : List.of(jar, cached(".index").get(0))) {
            byte[] bytes = Files.readAllBytes(damaged);
            bytes[bytes.length - 2]++;
            Files.write(damaged, bytes);

            Result result = shell.run("run Noted.java in -o out --resume");

            assertThat(result.err()).contains("unchecked");
            assertThat(result.status()).isZero();
            assertThat(jar).hasBinaryContent(whole);
        }
    }

    @Test
    void anEditIsCompiledAndWhatIsLongUnusedExpires() throws IOException {
        shell.write("A.java", IMPORTS + job("A", "1"));
        shell.run("run A.java in");
        List<Path> old = cached("");
        for (Path file : old) {
            Files.setLastModifiedTime(file, FileTime.fromMillis(1000));
        }
        shell.write("A.java", IMPORTS + job("A", "2"));

        assertThat(shell.run("run A.java in").out()).isEqualTo("2\n");
        assertThat(cached("")).hasSize(2).doesNotContainAnyElementsOf(old);
    }

    @Test
    void runsAtOnceShareOneEntry() throws IOException {
        shell.write("A.java", IMPORTS + job("A", "1"));

        CompletableFuture<Result> other = shell.start("run A.java in");

        assertThat(shell.run("run A.java ./in").out()).isEqualTo("1\n");
        assertThat(other.join().out()).isEqualTo("1\n");
        assertThat(cached("")).hasSize(2);
    }

    @Test
    void runsWhereTheCacheCannotBeWritten() throws IOException {
        shell.write(".cache/fanfold/compiled", "in the way");
        shell.write("A.java", IMPORTS + job("A", "1"));

        assertThat(shell.run("run A.java in").out()).isEqualTo("1\n");
    }

    @Test
    void choosesAmongSeveralJobsByTheFilesNameOrByOption() throws IOException {
        String both = "package p;" + IMPORTS + job("A", "1") + job("B", "2") + "interface C extends Job {}";
        shell.write("B.java", both);
        shell.write("Other.java", both);
        shell.write("None.java", "class None {}");

        assertThat(shell.run("run B.java in").out()).isEqualTo("2\n");
        assertThat(shell.run("run --class A B.java in").out()).isEqualTo("1\n");
        assertThat(shell.run("run B.java --class C in").err()).contains("has no job called C.");
        assertThat(shell.run("run Other.java in").err()).contains("several jobs", "among p.A, p.B.");
        assertThat(shell.run("run None.java in").err()).contains("None of the job's classes implements");
    }

    @Test
    void runsADirectoryOfSourcesOrOfClassesWithItsLibraries() throws IOException {
        shell.write("src/A.java", IMPORTS + job("A", "lib.Lib.twice(line)"));
        shell.write("src/.old/A.java", "broken");
        shell.write(
                "src/lib/Lib.java",
                "package lib; public class Lib { public static String twice(String s) { return s + s; } }");
        assertThat(shell.run("run src in").out()).isEqualTo("b a bb a b\n");

        Path jar = Files.copy(cached(".jar").get(0), directory.resolve("lib.jar"));
        try (FileSystem zip = FileSystems.newFileSystem(jar)) {
            Path classes = Files.createDirectory(directory.resolve("classes"));
            Files.copy(zip.getPath("A.class"), classes.resolve("A.class"));
        }
        assertThat(shell.run("run classes --jar lib.jar in").out()).isEqualTo("b a bb a b\n");

        shell.write("A/B.java", IMPORTS + job("B", "lib.Lib.twice(\"x\")"));
        assertThat(shell.run("run ./A --jar lib.jar in").out()).isEqualTo("xx\n");
        assertThat(shell.run("run ./A in").err()).contains("package lib does not exist");
        assertThat(shell.run("run A --jar lib.jar in").out()).isEqualTo("b a bb a b\n");
    }

    @Test
    void aLoopAddsStagesAndEachUseOfPairsRunsTheirSteps() throws IOException {
        shell.write("edges", "a b\nb c\nc d\nd e\n");
        shell.write("Hops.java", IMPORTS + """
                class Hops implements Job {
                    public void define(Plan plan) {
                        Counter read = plan.counter("edges read");
                        Pairs<String, String> edges = plan.lines().map(Codec.STRING, Codec.STRING, (line, out) -> {
                            read.add(1);
                            out.emit(line.split(" ")[0], line.split(" ")[1]);
                        });
                        Pairs<String, String> paths = edges;
                        for (int hop = 1; hop < Integer.parseInt(plan.param("hops")); hop++) {
                            paths = paths.entries()
                                    .map(Codec.STRING, Codec.STRING, (path, out) -> out.emit(path.value(), path.key()))
                                    .join(edges)
                                    .map(Codec.STRING, Codec.STRING, (both, out) -> out.emit(both.left(), both.right()));
                        }
                        paths.write();
                    }
                }
                """);

        Result result = shell.run("run Hops.java --param hops=3 edges");

        assertThat(result.out()).isEqualTo("a d\nb e\n");
        assertThat(result.err()).contains("edges read: 12");
    }
}
