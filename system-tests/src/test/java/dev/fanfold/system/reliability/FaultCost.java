package dev.fanfold.system.reliability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.system.harness.Cluster;
import dev.fanfold.system.harness.Corpus;
import dev.fanfold.system.harness.Program;
import dev.fanfold.system.harness.Script;
import dev.fanfold.system.jobs.Cues;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "cost",
        description =
                "Times a job on four one-slot workers: undisturbed, with one killed and started again, and with one "
                        + "20 times slower.")
final class FaultCost implements Callable<Integer> {
    private static final int WORKERS = 4;
    private static final int SLOWDOWN = 20;
    private static final Pattern COUNT = Pattern.compile("[0-9]+");
    private static final long THROTTLED_RUN_MILLIS = 50;

    @Option(names = "--tasks", paramLabel = "N", description = "Map tasks, which share the job's time evenly.")
    private int tasks = 120;

    @Option(names = "--seconds", description = "How long the undisturbed job takes.")
    private int seconds = 60;

    @Option(names = "--rounds", paramLabel = "N", description = "How often each is timed; the median counts.")
    private int rounds = 3;

    @Option(names = "--computing", description = "Run wordcount with its defaults, and not a mapper that waits.")
    private boolean computing;

    @Mixin
    private Installation installation;

    private Cluster cluster;
    private Corpus corpus;
    private String wordCount;
    private int copies = 32;

    private enum Case {
        UNDISTURBED,
        KILLED,
        SLOW
    }

    @Override
    public Integer call() throws Exception {
        try (Installation servers = installation) {
            cluster = servers.start("cost");
            cluster.coordinator().start();
            corpus = new Corpus(cluster.client().path("books"), computing ? 1 : tasks, computing ? 2_000_000 : 50);
            wordCount = corpus.wordCount();
            cluster.keepWorkers(WORKERS);
            warmUp();
            Map<Case, List<Double>> times = new EnumMap<>(Case.class);
            for (int round = 0; round < rounds; round++) {
                for (Case kind : Case.values()) {
                    times.computeIfAbsent(kind, unused -> new ArrayList<>())
                            .add(computing ? timeComputing(kind) : timeWaiting(kind));
                }
            }
            double undisturbed = median(times.get(Case.UNDISTURBED));
            times.forEach((kind, each) -> Reliability.say("%-12s %5.1f s  %+5.1f%%  of %s"
                    .formatted(kind, median(each), 100 * (median(each) / undisturbed - 1), each)));
        }
        return 0;
    }

    /** A computing job reads its one file many times over, and the second run here says how many. */
    private void warmUp() throws Exception {
        if (computing) {
            timeComputing(Case.UNDISTURBED);
            copies = (int) (copies * seconds / timeComputing(Case.UNDISTURBED));
            Reliability.say("The input is %.1f GiB."
                    .formatted(copies * (double) corpus.text().getBytes(UTF_8).length / (1 << 30)));
        } else {
            cluster.client()
                    .fanfold(new Script(cluster.client()).wordCount(corpus))
                    .exitsWith(0);
        }
    }

    /** The workers share this machine's cores, so the others get what a dead or slow one leaves. */
    private double timeComputing(Case kind) throws Exception {
        Program victim = cluster.keepWorkers(WORKERS).get(0);
        Program run =
                cluster.client().fanfold("run", "wordcount", "--json", Collections.nCopies(copies, corpus.directory()));
        if (kind == Case.KILLED) {
            Thread.sleep(500L * seconds);
            victim.kill();
            cluster.startWorker(1);
        }
        while (kind == Case.SLOW && run.isAlive()) {
            victim.signal("STOP");
            Thread.sleep((SLOWDOWN - 1) * THROTTLED_RUN_MILLIS);
            victim.signal("CONT");
            Thread.sleep(THROTTLED_RUN_MILLIS);
        }
        return secondsOf(
                run, COUNT.matcher(wordCount).replaceAll(count -> "" + copies * Long.parseLong(count.group())));
    }

    /** The mapper waits and does not compute, so the four workers are as independent as on four machines. */
    private double timeWaiting(Case kind) throws Exception {
        Program victim = cluster.keepWorkers(WORKERS).get(0);
        long taskMillis = 1000L * seconds * WORKERS / tasks;
        Script script = new Script(cluster.client()).order("1", Cues.sleep(taskMillis));
        if (kind == Case.SLOW) {
            script.order("1-pid-" + victim.pid(), Cues.sleep(SLOWDOWN * taskMillis));
        }
        Program run = cluster.client().fanfold(script.wordCount(corpus), "--json");
        if (kind == Case.KILLED) {
            script.awaitBegun("1", tasks / 2);
            Thread.sleep(taskMillis / 2);
            victim.kill();
            cluster.startWorker(1);
        }
        return secondsOf(run, wordCount);
    }

    private static double secondsOf(Program run, String expected) throws InterruptedException {
        JobStatus job = run.summary();
        assertThat(run.out()).isEqualTo(expected);
        return Duration.between(job.submittedAt(), job.finishedAt()).toMillis() / 1000.0;
    }

    private static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }
}
