package dev.fanfold.system.reliability;

import static dev.fanfold.system.harness.Waits.await;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.system.harness.Cluster;
import dev.fanfold.system.harness.Corpus;
import dev.fanfold.system.harness.Program;
import dev.fanfold.system.harness.Rest;
import dev.fanfold.system.harness.Script;
import dev.fanfold.system.harness.Terminal;
import dev.fanfold.system.harness.Trees;
import dev.fanfold.system.jobs.CuedWordCount;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "soak", description = "Runs small jobs in a row, and fails if the servers grow.")
final class Soak implements Callable<Integer> {
    private static final int SAMPLES = 5;
    private static final int HISTORY = 100;
    private static final int JOBS_PER_JAR = 10;

    @Option(names = "--jobs", paramLabel = "N", description = "How many.")
    private int count = 1000;

    @Mixin
    private Installation installation;

    /** Something that must not grow, beyond some noise, after the first sample. */
    private record Gauge(String name, long noise, Callable<Long> reading) {}

    @Override
    public Integer call() throws Exception {
        try (Installation servers = installation) {
            Cluster cluster = servers.start("soak");
            cluster.servers().export("FANFOLD_HISTORY_JOBS", HISTORY);
            cluster.coordinator().start();
            cluster.startWorker(2);
            cluster.awaitReady();
            List<Gauge> gauges = gauges(cluster);
            Map<Gauge, List<Long>> readings = new LinkedHashMap<>();
            Corpus corpus = new Corpus(cluster.client().path("books"), 3, 50);
            Script script = new Script(cluster.client());
            for (int job = 1; job <= count; job++) {
                runOne(cluster.rest(), job, corpus, script.jar());
                if (job % (count / SAMPLES) == 0) {
                    await("the clean-up")
                            .until(() -> Trees.files(cluster.storage().resolve("jobs"))
                                    .isEmpty());
                    for (Gauge gauge : gauges) {
                        readings.computeIfAbsent(gauge, unused -> new ArrayList<>())
                                .add(gauge.reading().call());
                    }
                }
            }
            return report(readings) ? 0 : 1;
        }
    }

    /** Takes turns between a built-in job, a command and a job in a jar, of which a new build comes now and then. */
    private static void runOne(Rest rest, int number, Corpus corpus, Path jar) throws IOException {
        if (number % JOBS_PER_JAR == 0) {
            try (FileSystem contents = FileSystems.newFileSystem(jar)) {
                Files.writeString(contents.getPath("build"), Integer.toString(number));
            }
        }
        Map<String, Object> job = new HashMap<>(Map.of(
                "job", "wordcount",
                "inputs", List.of(corpus.directory().toString()),
                "parallelism", Map.of("reducers", 2, "splitBytes", 1, "noSplit", true)));
        if (number % 3 == 1) {
            job.putAll(Map.of(
                    "job",
                    CuedWordCount.class.getName(),
                    "jars",
                    List.of(Map.of("name", "jobs.jar", "sha256", rest.upload(jar)))));
        } else if (number % 3 == 2) {
            job.putAll(Map.of("job", "stream", "params", Map.of("mapper", "cat")));
        }
        String id = rest.submit(job);
        assertThat(rest.result(id)).isEqualTo(number % 3 == 2 ? corpus.text() : corpus.wordCount());
        rest.releaseResult(id);
    }

    private static List<Gauge> gauges(Cluster cluster) {
        List<Gauge> gauges = new ArrayList<>();
        Terminal terminal = cluster.client();
        new TreeMap<>(Map.of(
                        "coordinator",
                        cluster.coordinator().process(),
                        "worker",
                        cluster.workers().get(0)))
                .forEach((name, server) -> {
                    Path process = Path.of("/proc/" + server.pid());
                    gauges.add(new Gauge(
                            name + " live heap, KiB", 8 * 1024, () -> liveHeapBytes(terminal, server) / 1024));
                    gauges.add(new Gauge(name + " class loaders", 5, () -> classLoaders(terminal, server)));
                    gauges.add(new Gauge(name + " threads", 10, () ->
                            (long) Trees.names(process.resolve("task")).size()));
                    gauges.add(new Gauge(name + " open files", 10, () ->
                            (long) Trees.names(process.resolve("fd")).size()));
                });
        for (String part : List.of("jobs", "results", "logs")) {
            gauges.add(new Gauge("files in storage/" + part, 10, () ->
                    (long) Trees.files(cluster.storage().resolve(part)).size()));
        }
        gauges.add(new Gauge("files of the worker", 10, () ->
                (long) Trees.files(cluster.servers().path("workers")).size()));
        gauges.add(new Gauge(
                "H2 file, KiB", 32 * 1024, () -> Trees.bytes(cluster.servers().path("coordinator/db")) / 1024));
        return gauges;
    }

    /** Leaves out the loader that Java 17 makes for each method that is often called by reflection. */
    private static long classLoaders(Terminal terminal, Program server) throws Exception {
        return terminal.jcmd(server, "VM.classloader_stats")
                .lines()
                .filter(line -> line.startsWith("0x") && !line.contains("DelegatingClassLoader"))
                .count();
    }

    private static long liveHeapBytes(Terminal terminal, Program server) throws Exception {
        String histogram = terminal.jcmd(server, "GC.class_histogram").strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    }

    private boolean report(Map<Gauge, List<Long>> readings) {
        Reliability.say(row(
                "after jobs",
                IntStream.rangeClosed(1, SAMPLES)
                        .mapToObj(sample -> sample * (count / SAMPLES))
                        .toList()));
        boolean steady = true;
        for (Map.Entry<Gauge, List<Long>> gauge : readings.entrySet()) {
            List<Long> values = gauge.getValue();
            boolean grew = values.get(values.size() - 1)
                    > values.get(0) + gauge.getKey().noise();
            Reliability.say(row(gauge.getKey().name(), values) + (grew ? "  GREW" : ""));
            steady &= !grew;
        }
        return steady;
    }

    private static String row(String name, List<? extends Number> values) {
        return values.stream().map("%9d"::formatted).collect(joining("", "%-30s".formatted(name), ""));
    }
}
