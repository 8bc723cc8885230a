package dev.fanfold.jobs.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.runtime.local.LocalJob;
import dev.fanfold.runtime.local.LocalRunner;
import dev.fanfold.runtime.local.LocalSettings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every process of a command holds one FIFO open, so reading it ends just when the last of them is gone. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProcessTreeTest {
    /** macOS has no setsid, without which a command's orphans in other groups cannot be found. */
    private static final boolean HAS_SESSIONS = !OS.MAC.isCurrentOs();

    /** Children that ignore signals, that have a group or a session of their own, and that have lost their parent. */
    private static final String TREE = """
            exec 9> "$FIFO"
            stay() { "$@" sh -c 'echo up >&9; exec sleep 300'; }
            trap '' TERM HUP INT PIPE
            stay env &
            stay timeout 300 &
            %s
            stay env | cat
            """.formatted(HAS_SESSIONS ? "stay setsid --wait & (stay timeout 300 &)" : "");

    private static final int TREE_LEAVES = HAS_SESSIONS ? 5 : 3;

    @TempDir
    Path directory;

    private Path fifo;

    @BeforeEach
    void makeFifo() throws Exception {
        fifo = directory.resolve("fifo");
        assertThat(new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor())
                .isZero();
    }

    @Test
    void aCancelLeavesNoProcess() throws Exception {
        LocalRunner runner = runner();
        var job = inBackground(
                new FutureTask<>(() -> runner.run(spec(null), OutputStream.nullOutputStream(), now -> {})));

        assertTreeEndsAfter(runner::cancel);

        assertThat(job.get().state()).hasToString("CANCELLED");
    }

    @Test
    void aTimeoutLeavesNoProcess() throws Exception {
        JobSpec spec = spec(Duration.ofSeconds(2));
        var job = inBackground(new FutureTask<>(() -> runner().run(spec, OutputStream.nullOutputStream(), now -> {})));
        // A slow machine may time out before the command opens the FIFO, so nothing here may wait for that.
        var left = inBackground(new FutureTask<>(() -> Files.readString(fifo)));
        try (OutputStream keptOpen = Files.newOutputStream(fifo)) {
            keptOpen.write('\n');
            assertThat(job.get().failure().kind()).isEqualTo(FailureKind.TIMEOUT);
        }

        assertThat(left.get()).matches("(up\n|\n)+");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-"})
    void theWorkersDeathLeavesNoProcess(String wholeGroup) throws Exception {
        Process worker = worker(TREE).start();
        try {
            assertTreeEndsAfter(
                    () -> new ProcessBuilder("bash", "-c", "kill -KILL -- " + wholeGroup + worker.pid()).start());
        } finally {
            worker.destroyForcibly().waitFor();
        }
    }

    @Test
    void aCommandThatSucceedsLeavesNoProcess() throws Exception {
        var left = inBackground(new FutureTask<>(() -> Files.readString(fifo)));

        LocalJob job = LocalJob.of("stream")
                .param("mapper", "exec 9> \"$FIFO\" 8<&0; sleep 300 > /dev/null <&8 & echo done")
                .param("env", "FIFO=" + fifo)
                .text("unread\n".repeat(100_000));

        assertThat(job.splitSize(1 << 20).run().text()).isEqualTo("done\n");
        assertThat(left.get()).isEmpty();
    }

    @Test
    void whatALoneProgramLeavesIsGoneBeforeTheNextCommand() throws Exception {
        Path script = Files.writeString(directory.resolve("script"), """
     case $1 in
       *a) exec 9<> "$FIFO"; trap '' TERM; sleep 300 > /dev/null & ;;
       *b) perl -MFcntl -e 'sysopen F, $ENV{FIFO}, O_RDONLY | O_NONBLOCK; fcntl F, F_SETFL, 0; <F>; print "gone"' ;;
     esac
     """);
        LocalJob job = LocalJob.of("each")
                .param("command", "sh " + script + " {}")
                .param("env", "FIFO=" + fifo)
                .file("a", "")
                .file("b", "");

        assertThat(job.splitSize(1 << 30).run().text()).isEqualTo("gone");
    }

    @Test
    void aLoneProgramGetsVariablesWhoseNamesAreNoIdentifiers() {
        assertThat(LocalJob.of("stream")
                        .param("mapper", "printenv a.b")
                        .param("env", "a.b=c")
                        .text("a\n")
                        .run()
                        .text())
                .isEqualTo("c\n");
    }

    @Test
    void aScriptWithoutAFirstLineRunsInBash() throws IOException {
        Path script = Files.writeString(directory.resolve("script"), "echo {1..3}\n");
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));

        assertThat(LocalJob.of("stream")
                        .param("mapper", script.toString())
                        .text("a\n")
                        .run()
                        .text())
                .isEqualTo("1 2 3\n");
    }

    @Test
    void aCommandMayOpenItsStandardInputByNameAfterAllOfItIsWritten() {
        LocalJob job = LocalJob.of("stream")
                .param("mapper", "cat > /dev/null; cat /dev/stdin; echo done")
                .text("a\n");
        assertThat(job.run().text()).isEqualTo("done\n");
    }

    @Test
    void aLoneWordMayBeAProgramABuiltinOrAnInheritedFunction() throws Exception {
        for (String command : List.of("cat", "echo a", "greet a")) {
            ProcessBuilder builder = worker(command);
            builder.environment().put("BASH_FUNC_greet%%", "() { echo \"$1\"; }");
            assertThat(builder.start().inputReader().lines()).as(command).containsExactly("a");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "POSIX"})
    void commandsGetTheUsersVariablesAndNoneOfTheWorkersSecrets(String locale) throws Exception {
        ProcessBuilder builder = worker("env");
        builder.environment().keySet().retainAll(List.of("PATH", "FIFO"));
        for (String name : List.of(
                "FANFOLD_TOKEN",
                "FANFOLD_TOKEN_FILE",
                "SPRING_RABBITMQ_USERNAME",
                "spring.datasource.url",
                "SPRING_APPLICATION_JSON",
                "AWS_ACCESS_KEY_ID",
                "AWS_SECRET_ACCESS_KEY",
                "AWS_SESSION_TOKEN",
                "AWS_WEB_IDENTITY_TOKEN_FILE",
                "PGPASSWORD",
                "SERVER_SSL_KEYSTORE",
                "JAVA_OPTS",
                "SOME_API_KEY")) {
            builder.environment().put(name, "hush");
        }
        builder.environment().put("BROKER", "amqp://worker:hush@localhost");
        builder.environment().putAll(Map.of("LC_ALL", "C.UTF-8", "FANFOLD_CALLER_LC_ALL", locale));
        builder.environment()
                .putAll(Map.of("HOME", "/h", "LANG", "C", "TOKENIZERS_PARALLELISM", "1", "AWS_REGION", "r"));

        List<String> variables = builder.start().inputReader().lines().toList();

        assertThat(variables)
                .contains("HOME=/h", "LANG=C", "TOKENIZERS_PARALLELISM=1", "AWS_REGION=r")
                .noneMatch(variable -> variable.contains("hush") || variable.matches("(?i)fanfold.*"))
                .filteredOn(variable -> variable.startsWith("LC_ALL="))
                .isEqualTo(locale.isEmpty() ? List.of() : List.of("LC_ALL=" + locale));
    }

    private void assertTreeEndsAfter(Ending ending) throws IOException {
        try (BufferedReader tree = Files.newBufferedReader(fifo)) {
            for (int leaf = 0; leaf < TREE_LEAVES; leaf++) {
                assertThat(tree.readLine()).isEqualTo("up");
            }
            ending.run();
            assertThat(tree.readLine()).isNull();
        }
    }

    private LocalRunner runner() {
        return new LocalRunner(new LocalSettings(1, 16 << 20, directory));
    }

    private JobSpec spec(Duration timeout) throws IOException {
        Files.writeString(directory.resolve("in"), "a\n");
        return new JobSpec(
                "stream",
                null,
                Map.of("mapper", List.of(TREE), "env", List.of("FIFO=" + fifo)),
                directory.toUri(),
                List.of(InputSpec.of("in")),
                List.of(),
                List.of(),
                ReadOptions.DEFAULT,
                null,
                Parallelism.DEFAULT,
                new Policy(1, timeout, null, 0));
    }

    /** Returns a JVM that leads a process group of its own, and runs one mapper. */
    private ProcessBuilder worker(String mapper) {
        ProcessBuilder builder = new ProcessBuilder(
                "perl",
                "-e",
                "setpgrp; exec @ARGV",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + directory,
                "-cp",
                System.getProperty("java.class.path"),
                Worker.class.getName(),
                mapper);
        builder.environment().put("FIFO", fifo.toString());
        return builder.redirectErrorStream(true);
    }

    private static <T> FutureTask<T> inBackground(FutureTask<T> work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
        return work;
    }

    private interface Ending {
        void run() throws IOException;
    }

    static final class Worker {
        public static void main(String[] arguments) {
            System.out.print(LocalJob.of("stream")
                    .param("mapper", arguments[0])
                    .text("a\n")
                    .run()
                    .text());
        }
    }
}
