package dev.fanfold.system.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.system.harness.Cluster;
import dev.fanfold.system.harness.Corpus;
import dev.fanfold.system.harness.Program;
import dev.fanfold.system.harness.Script;
import dev.fanfold.system.jobs.Cues;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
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

    @Option(names = "--tasks", paramLabel = "N", description = "Map tasks, which share the job's time evenly.")
    private int tasks = 120;

    @Option(names = "--seconds", description = "How long the undisturbed job takes.")
    private int seconds = 60;

    @Option(names = "--rounds", paramLabel = "N", description = "How often each is timed; the median counts.")
    private int rounds = 3;

    @Mixin
    private Installation installation;

    private Cluster cluster;
    private Corpus corpus;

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
            corpus = new Corpus(cluster.client().path("books"), tasks, 50);
            cluster.keepWorkers(WORKERS);
            cluster.client()
                    .fanfold(new Script(cluster.client()).wordCount(corpus))
                    .exitsWith(0);
            Map<Case, List<Double>> times = new EnumMap<>(Case.class);
            for (int round = 0; round < rounds; round++) {
                for (Case kind : Case.values()) {
                    times.computeIfAbsent(kind, unused -> new ArrayList<>()).add(time(kind));
                }
            }
            double undisturbed = median(times.get(Case.UNDISTURBED));
            times.forEach((kind, each) -> Reliability.say("%-12s %5.1f s  %+5.1f%%  of %s"
                    .formatted(kind, median(each), 100 * (median(each) / undisturbed - 1), each)));
        }
        return 0;
    }

    /** The mapper waits and does not compute, so the four workers are as independent as on four machines. */
    private double time(Case kind) throws Exception {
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
        JobStatus job = run.summary();
        assertThat(run.out()).isEqualTo(corpus.wordCount());
        return Duration.between(job.submittedAt(), job.finishedAt()).toMillis() / 1000.0;
    }

    private static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }
}
