package dev.fanfold.system;

import static dev.fanfold.system.harness.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.Counters;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.system.harness.Checkout;
import dev.fanfold.system.harness.Corpus;
import dev.fanfold.system.harness.Program;
import dev.fanfold.system.harness.SshHosts;
import dev.fanfold.system.harness.Terminal;
import dev.fanfold.system.harness.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Three real SSH hosts that share no files with the client. The last test kills one of them. */
@EnabledIfEnvironmentVariable(named = SshHosts.ALLOWED, matches = "true")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SshIT {
    private static final List<String> HOSTS = List.of("a", "b", "c");

    /** Waits while its host has the file /tmp/hold. */
    private static final String HELD_COMMAND =
            "if [ -e /tmp/hold ]; then touch /tmp/waiting; fi; while [ -e /tmp/hold ]; do sleep 0.1; done; tac {} > {out}/{rel}; md5sum {}";

    private Terminal terminal;
    private SshHosts hosts;

    @BeforeAll
    void startHosts() throws Exception {
        terminal = new Terminal(Checkout.freshDirectory("SshIT"));
        new Corpus(terminal.path("books"), 12, 400);
        hosts = new SshHosts(terminal);
        terminal.fanfold("new", "Words.java").exitsWith(0);
        terminal.fanfold("new", "words.py").exitsWith(0);
    }

    @AfterAll
    void stopHosts() throws Exception {
        terminal.close();
        hosts.close();
    }

    @Test
    @Order(1)
    void uselessHostsAreNamedAndTheOthersDoTheJob() throws Exception {
        Program run = hosts.fanfold(
                "run", "wordcount", "books", hosts.named("down,refuses,nojava,a/1,a/1"), "--report", "r.html");

        assertThat(run.result())
                .isEqualTo(terminal.fanfold("run", "wordcount", "books").result());
        assertThat(run.err())
                .containsPattern("without down for now: .*Connection refused")
                .containsPattern("without refuses: .*Permission denied")
                .contains("without nojava: it has no Java")
                .containsPattern("a: [1-9]\\d* tasks?, [1-9][\\d.]* KiB in");
        assertThat(terminal.path("r.html")).content().contains("map, task 0, version 1: succeeded");
        assertThat(hosts.on("a", "ls /tmp/home/.cache/fanfold/packages")).matches("\\p{XDigit}+");
        awaitClean("a");
        assertThat(Trees.names(terminal.temporaryDirectory())).isEmpty();
    }

    @Test
    @Order(2)
    void aKilledClientLeavesNothingOnTheHostsAndItsWorkIsResumed() throws Exception {
        hosts.on("a", "truncate -s 1000 /tmp/home/.cache/fanfold/packages/*/libexec/fanfold-worker-app.jar");
        String command = "[ {/} != book-0009.txt ] || { " + HELD_COMMAND + "; }; cp {} {out}/{/.}";
        List<String> job = List.of("run", "each", "--command", command, "books", "-o", "resumed");
        hosts.on("a", "touch /tmp/hold");
        Program killed = hosts.fanfold(job, hosts.named("a/1"));
        killed.reaches("has come to the held file", () -> isWaiting("a"));
        assertThat(hosts.on("a", "ps -A -o args="))
                .contains("fanfold-worker-app.jar")
                .doesNotContainPattern("\\p{XDigit}{8}-\\p{XDigit}{4}-");

        killed.kill();
        awaitClean("a");
        hosts.on("a", "rm /tmp/hold /tmp/waiting");
        JobStatus resumed =
                hosts.fanfold(job, "--resume", "--json", hosts.named("a/1")).summary();

        assertThat(resumed.counters()).containsEntry(Counters.REUSED_UNITS, 9L);
        terminal.fanfold("run", "each", "--command", command, "books", "-o", "fresh")
                .exitsWith(0);
        assertThat(contents("resumed")).isEqualTo(contents("fresh"));
    }

    @Test
    @Order(3)
    void everyKindOfJobEqualsItsLocalRunThoughOneHostDiesAndOneIsCutOff() throws Exception {
        Program cluster = hosts.fanfold("cluster", hosts.named("a/1,b/1,c/1"));
        cluster.reaches("is ready", () -> cluster.out().contains("Ready"));
        for (String host : HOSTS) {
            hosts.on(host, "touch /tmp/hold");
        }
        Map<String, List<String>> jobs = new LinkedHashMap<>();
        jobs.put("each", List.of("each", "--command", HELD_COMMAND));
        jobs.put("sort", List.of("sort", "--split-size", "20k"));
        jobs.put("java", List.of("Words.java", "--split-size", "20k"));
        jobs.put("python", List.of("words.py", "--split-size", "20k"));
        List<Program> runs = new ArrayList<>();
        for (Map.Entry<String, List<String>> job : jobs.entrySet()) {
            runs.add(hosts.fanfold(
                    "run",
                    job.getValue(),
                    "books",
                    "--reducers",
                    3,
                    "-o",
                    job.getKey(),
                    "--coordinator",
                    "127.0.0.1:7420"));
            cluster.reaches("has a command on each host", () -> isWaiting("a") && isWaiting("b") && isWaiting("c"));
        }

        hosts.kill("c");
        hosts.setLink("b", false);
        awaitClean("b");
        hosts.on("b", "rm /tmp/waiting");
        hosts.setLink("b", true);
        cluster.reaches("has a command on b again", () -> isWaiting("b"));
        hosts.on("a", "rm /tmp/hold");
        hosts.on("b", "rm /tmp/hold");

        for (Program run : runs) {
            run.exitsWith(0);
        }
        for (Map.Entry<String, List<String>> job : jobs.entrySet()) {
            terminal.fanfold("run", job.getValue(), "books", "--reducers", 3, "-o", job.getKey() + "-local")
                    .exitsWith(0);
            assertThat(bytes(job.getKey())).isEqualTo(bytes(job.getKey() + "-local"));
        }
        assertThat(cluster.err()).contains("without b for now", "without c for now");
        cluster.signal("TERM");
        cluster.exitsWith(0);
        awaitClean("a");
        awaitClean("b");
    }

    private void awaitClean(String host) {
        await(host + " has no process and no file of Fanfold's")
                .until(() -> hosts.leftoversOn(host).isEmpty());
    }

    private boolean isWaiting(String host) throws Exception {
        return !hosts.on(host, "find /tmp -maxdepth 1 -name waiting").isEmpty();
    }

    /** Returns an output's files by name. */
    private Map<String, String> bytes(String output) throws IOException {
        Map<String, String> files = new TreeMap<>();
        for (Path file : Trees.files(terminal.path(output))) {
            files.put(terminal.path(output).relativize(file).toString(), Files.readString(file));
        }
        assertThat(files).containsKey("_SUCCESS").hasSizeGreaterThan(3);
        return files;
    }

    /** As {@link #bytes}, for outputs whose parts may be cut at other places. */
    private Map<String, String> contents(String output) throws IOException {
        Map<String, String> files = new TreeMap<>();
        bytes(output)
                .forEach((name, text) -> files.merge(name.replaceFirst("mr-out-\\d+", "parts"), text, String::concat));
        files.keySet().removeAll(List.of("_SUCCESS", ".fanfold-files"));
        return files;
    }
}
