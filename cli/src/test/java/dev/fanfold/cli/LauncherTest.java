package dev.fanfold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs bin/fanfold in a made-up checkout, where java and mvn are scripts that tell how they were called. */
class LauncherTest {
    private static final String MVN = """
            for word; do [ "$before" = -pl ] && modules=$word; before=$word; done
            echo "$modules" >>"$CALLS/builds"
            [ -e broken ] && echo '[ERROR] Main.java: ; expected' && exit 1
            for module in $(echo "$modules" | tr , ' '); do
                mkdir -p $module/target && : >$module/target/fanfold-$module.jar
            done
            """;
    private static final String JAVA = """
            case $* in
                *Rehearsal) ;;
                *-Xshare:dump*)
                    echo dump >>"$CALLS/dumps"
                    for word; do case $word in -XX:SharedArchiveFile=*) : >"${word#*=}" ;; esac; done ;;
                *.jar\\ worker*) echo "'printf' '%s\\\\n' 'a server'\\\\''s words'"; exit 100 ;;
                *) printf '%s\\n' "$@" "$(locale charmap), caller's [$FANFOLD_CALLER_LC_ALL]" ;;
            esac
            """;

    @TempDir
    Path directory;

    private final Map<String, String> environment = new HashMap<>();
    private final List<String> wrapper = new ArrayList<>();
    private Path home;
    private Path launcher;

    @BeforeEach
    void makeCheckout() throws IOException {
        home = directory.toRealPath().resolve("a checkout");
        launcher = Files.createDirectories(home.resolve("bin")).resolve("fanfold");
        Files.copy(Path.of("../bin/fanfold"), launcher, COPY_ATTRIBUTES);
        for (String file :
                List.of("pom.xml", "cli/pom.xml", "cli/src/main/Main.java", "common/api/src/main/Job.java")) {
            write(home.resolve(file), "");
        }
        write(directory.resolve("tools/mvn"), "#!/bin/sh\n" + MVN).toFile().setExecutable(true);
        write(directory.resolve("tools/java"), "#!/bin/sh\n" + JAVA).toFile().setExecutable(true);
        pretendCores(2);
        environment.put("PATH", directory.resolve("tools") + ":" + System.getenv("PATH"));
        environment.put("CALLS", directory.toString());
        age();
    }

    @Test
    void passesArgumentsIntactThroughAChainOfLinks() throws Exception {
        Path relative = Files.createSymbolicLink(directory.resolve("one"), Path.of("a checkout/bin/fanfold"));
        launcher = Files.createSymbolicLink(directory.resolve("tools/two"), relative);
        environment.put("FANFOLD_JAVA_OPTS", "-Xmx1g  -Da=*");
        environment.put("LC_ALL", "C");

        assertThat(run("run", "", "a b", "*", "$HOME"))
                .containsSequence("-Xmx1g", "-Da=*")
                .endsWith(
                        "-jar",
                        home + "/cli/target/fanfold-cli.jar",
                        "run",
                        "",
                        "a b",
                        "*",
                        "$HOME",
                        "UTF-8, caller's [C]");
    }

    @Test
    void takesAnotherLocaleWhereThereIsNoCUtf8() throws Exception {
        Path locales = Files.createDirectory(directory.resolve("locales"));
        // Only the processes in this namespace see the machine's C.UTF-8 under another name.
        String hide = "cp -R /usr/lib/locale/C.utf8 \"$0/en_US.utf8\" && mount --bind \"$0\" /usr/lib/locale";
        wrapper.addAll(List.of("env", "unshare", "--map-root-user", "--mount", "sh", "-c"));
        wrapper.addAll(List.of(hide + " && echo hidden && exec \"$@\"", locales.toString()));

        List<String> lines = run("run");

        assumeTrue(lines.contains("hidden"), "needs Linux's user namespaces");
        assertThat(lines).contains("-Dfile.encoding=UTF-8").endsWith("UTF-8, caller's []");
    }

    @ParameterizedTest
    @ValueSource(strings = {"FANFOLD_JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"})
    void leavesOutJvmOptionsThatWouldClashWithTheUsers(String variable) throws Exception {
        assertThat(run("run")).contains("-XX:+UseSerialGC", "-Xms96m");

        environment.put(variable, "-XX:+UseG1GC -Xmx64m");
        assertThat(run("run")).contains("run").doesNotContain("-XX:+UseSerialGC", "-Xms96m");
    }

    @Test
    void manyCoresCollectInParallel() throws Exception {
        pretendCores(4);
        assertThat(run("run")).contains("-XX:+UseSerialGC").doesNotContain("-XX:+UseParallelGC");
        pretendCores(5);
        assertThat(run("run")).contains("-XX:+UseParallelGC").doesNotContain("-XX:+UseSerialGC", "-Xmn32m");
    }

    private void pretendCores(int cores) throws IOException {
        write(directory.resolve("tools/nproc"), "#!/bin/sh\necho " + cores)
                .toFile()
                .setExecutable(true);
    }

    @Test
    void buildsOnlyWhatIsMissingOrStale() throws Exception {
        run("run");
        run("run");
        assertThat(calls("builds")).containsExactly("cli");

        run("cluster");
        age();
        write(home.resolve("common/api/src/test/JobTest.java"), "");
        run("cluster");
        assertThat(calls("builds")).containsExactly("cli", "broker,coordinator-app,worker-app");

        Files.delete(home.resolve("common/api/src/main/Job.java"));
        run("cluster");
        assertThat(calls("builds")).last().isEqualTo("cli,coordinator-app,worker-app");
    }

    @Test
    void buildsOnceWhenStartedSeveralTimesAtOnce() throws Exception {
        List<Process> processes = List.of(start("--version"), start("--version"), start("--version"));

        for (Process process : processes) {
            assertThat(lines(process)).contains("--version");
        }
        assertThat(calls("builds")).hasSize(1);
    }

    @Test
    void distrustsTheJarOfABuildThatWasKilled() throws Exception {
        Process ended = start("run");
        lines(ended);
        Files.createSymbolicLink(home.resolve("target/build.lock"), Path.of(Long.toString(ended.pid())));

        assertThat(run("run")).contains("run");
        assertThat(calls("builds")).hasSize(2);
    }

    @Test
    void aFailedBuildShowsItsErrorAndRunsNothing() throws Exception {
        write(home.resolve("broken"), "");

        Process process = start("run");

        assertThat(String.join("\n", lines(process)))
                .contains("; expected", "The build failed.")
                .doesNotContain("-jar");
        assertThat(process.exitValue()).isEqualTo(1);
    }

    @Test
    void makesTheArchiveAgainWhenJavaChangesEvenToAnOlderFile() throws Exception {
        run("run");
        assertThat(run("run")).anyMatch(word -> word.startsWith("-XX:SharedArchiveFile=" + home));
        assertThat(calls("dumps")).hasSize(1);

        Files.setLastModifiedTime(directory.resolve("tools/java"), FileTime.fromMillis(0));
        run("run");
        assertThat(calls("dumps")).hasSize(2);
    }

    @Test
    void aPackageRunsWithoutAnArchiveWhenThereIsNowhereToKeepOne() throws Exception {
        Files.delete(home.resolve("pom.xml"));
        write(home.resolve("libexec/fanfold-cli.jar"), "");
        environment.put("HOME", write(directory.resolve("not a directory"), "").toString());

        assertThat(run("run"))
                .containsSequence(home + "/libexec/fanfold-cli.jar", "run")
                .noneMatch(word -> word.contains("SharedArchiveFile") || word.contains("mkdir"));
    }

    @Test
    void becomesTheServerThatTheCommandLineDescribes() throws Exception {
        assertThat(run("worker")).containsExactly("a server's words");
    }

    private List<String> run(String... arguments) throws Exception {
        return lines(start(arguments));
    }

    private Process start(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(wrapper);
        command.add(launcher.toString());
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder.start();
    }

    private static List<String> lines(Process process) throws Exception {
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.waitFor();
        return output.lines().toList();
    }

    private List<String> calls(String kind) throws IOException {
        return Files.readAllLines(directory.resolve(kind));
    }

    /** Moves the checkout into the past, so that the next change is newer on any file system. */
    private void age() throws IOException {
        FileTime past = FileTime.from(Instant.now().minusSeconds(3600));
        try (Stream<Path> files = Files.walk(home)) {
            for (Path file : files.toList()) {
                Files.setLastModifiedTime(file, past);
            }
        }
    }

    private static Path write(Path file, String content) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, content);
    }
}
