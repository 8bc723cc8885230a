package dev.fanfold.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Unpacks the package outside the checkout, under a path with spaces, and uses it through a link. */
@Timeout(value = 5, unit = MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PackageIT {
    private static final String VERSION = System.getProperty("fanfold.version");

    /** All of Java that the package gets: a runtime's modules, without the compiler or any other tool. */
    private static final String RUNTIME_ONLY =
            "--limit-modules=java.se,jdk.unsupported,jdk.management,jdk.net,jdk.charsets,jdk.zipfs";

    @TempDir
    static Path home;

    private static Path fanfold;

    @BeforeAll
    static void unpack() throws Exception {
        Path place = Files.createDirectory(home.resolve("my programs"));
        String archive = Path.of("target/fanfold-" + VERSION + ".tar.gz")
                .toAbsolutePath()
                .toString();
        assertThat(new ProcessBuilder("tar", "-xzf", archive, "-C", place.toString())
                        .inheritIO()
                        .start()
                        .waitFor())
                .isZero();
        fanfold = Files.createSymbolicLink(
                home.resolve("fanfold"), Path.of("my programs/fanfold-" + VERSION + "/bin/fanfold"));
        Files.writeString(Files.createDirectory(home.resolve("in")).resolve("text"), "b a é a\n");
    }

    @Test
    void runsALocalJobWithAValidClassArchiveAndNoHeavyLibrary() throws Exception {
        assertThat(output(command("--version"))).isEqualTo("fanfold " + VERSION + "\n");
        ProcessBuilder run = command("run", "wordcount", "in");
        run.environment().put("FANFOLD_JAVA_OPTS", "-Xshare:on -Xlog:class+load:file=classes.log");

        assertThat(output(run)).isEqualTo("a 2\nb 1\né 1\n");
        assertThat(home.resolve(".cache/fanfold")).isDirectoryRecursivelyContaining("glob:**/classes.jsa");
        assertThat(home.resolve("classes.log"))
                .content()
                .contains("dev.fanfold.engine.Engine ")
                .doesNotContain(
                        "org.springframework",
                        "tools.jackson.databind",
                        "org.apache.parquet",
                        "software.amazon",
                        "me.tongfei",
                        "HttpURLConnection");
    }

    @Test
    void commandsSeeTheCallersLocaleAndAHangUpCancelsNothing() throws Exception {
        ProcessBuilder run = command("run", "each", "in", "--command", "kill -HUP $(cat \"$HOME/pid\"); echo $LC_ALL");
        run.command().addAll(0, List.of("sh", "-c", "echo $$ >pid; exec \"$@\"", "sh"));

        assertThat(output(run)).isEqualTo("C\n");
    }

    @Test
    void aClosedStandardInputIsAnErrorAndNotSomeFileOfTheJvms() throws Exception {
        ProcessBuilder run = command("run", "checksum", "-").redirectErrorStream(true);
        run.command().addAll(0, List.of("sh", "-c", "\"$@\" <&-; echo status $?", "sh"));

        assertThat(output(run)).contains("Bad file descriptor").endsWith("status 1\n");
    }

    @Test
    void runsAClusterThatReplacesADeadWorkerAndLeavesNoProcessEvenWhenKilled() throws Exception {
        Process cluster = command("cluster", "--workers", "1", "--port", "0").start();
        List<ProcessHandle> members = new ArrayList<>();
        try (BufferedReader lines = cluster.inputReader(UTF_8)) {
            String ready = lines.readLine();
            assertThat(ready).startsWith("Ready. The dashboard is at http://127.0.0.1:");
            long worker = Long.parseLong(
                    Files.readString(home.resolve(".fanfold/run/worker-1.pid")).strip());
            ProcessHandle.of(worker).orElseThrow().destroyForcibly();

            assertThat(output(
                            command("run", "wordcount", "in", "--coordinator", ready.substring(ready.indexOf("http")))))
                    .isEqualTo("a 2\nb 1\né 1\n");
            assertThat(output(command("jobs"))).containsPattern("wordcount +succeeded");
        } finally {
            members.addAll(cluster.descendants().toList());
            cluster.destroyForcibly();
        }
        assertThat(members).hasSizeGreaterThanOrEqualTo(3);
        // A dead process that nobody has reaped still counts as alive, but has no command.
        await().atMost(1, MINUTES)
                .until(() -> members.stream()
                        .allMatch(member -> member.info().command().isEmpty()));
    }

    private static ProcessBuilder command(String... arguments) {
        List<String> words = new ArrayList<>(Stream.concat(Stream.of(fanfold.toString()), Stream.of(arguments))
                .toList());
        ProcessBuilder builder =
                new ProcessBuilder(words).directory(home.toFile()).redirectError(Redirect.INHERIT);
        builder.environment().clear();
        builder.environment().put("PATH", System.getenv("PATH"));
        builder.environment().put("HOME", home.toString());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("FANFOLD_JAVA_OPTS", RUNTIME_ONLY);
        builder.environment().put("LC_ALL", "C");
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        return builder;
    }

    private static String output(ProcessBuilder command) throws IOException, InterruptedException {
        Process process = command.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).isZero();
        return output;
    }
}
