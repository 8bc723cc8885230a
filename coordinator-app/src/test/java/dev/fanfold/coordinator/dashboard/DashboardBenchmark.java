package dev.fanfold.coordinator.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfold.page.chart.History;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobState;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jsoup.Connection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Prints the figures in docs/dashboard.md. Its name keeps it out of a build that does not ask for it. */
class DashboardBenchmark {
    private static final int JOBS = 10_000;
    private static final int ROWS_PER_COMMIT = 2000;
    private static final int REQUESTS = 31;
    private static final String REQUEST_THREADS = "-exec-";

    @Test
    void timePages(@TempDir Path directory) throws IOException {
        try (WatchedCluster cluster = new WatchedCluster(directory)) {
            seed(cluster);
            Visitor user = Visitor.signedIn(cluster);
            time(cluster, user, "/ui/jobs");
            time(cluster, user, "/ui/jobs?page=400");
            time(cluster, user, "/ui/jobs?state=CANCELLED");
            time(cluster, user, "/ui/jobs/0small");

            long cpuBefore = cpuNanos("charts");
            long start = System.nanoTime();
            await().atMost(WatchedCluster.PATIENCE)
                    .until(() -> user.page("/ui/jobs/0large").getElementById("timeline") != null);
            System.out.printf(
                    "the large job's charts: %d ms, %d ms of CPU%n",
                    (System.nanoTime() - start) / 1_000_000, (cpuNanos("charts") - cpuBefore) / 1_000_000);
            time(cluster, user, "/ui/jobs/0large");
            time(cluster, user, "/ui/jobs/0large/tasks/1/98765");
            time(cluster, user, "/ui/jobs/0large/attempts");
            time(cluster, user, "/ui/jobs/0large/attempts?only=IRREGULAR");
            time(cluster, user, "/ui/jobs/0large/attempts?page=2000");
        }
    }

    private static void seed(WatchedCluster cluster) {
        Instant now = Instant.now();
        for (int from = 0; from < JOBS; from += ROWS_PER_COMMIT) {
            cluster.seed(
                    IntStream.range(from, from + ROWS_PER_COMMIT)
                            .mapToObj(n -> new History("0" + (JOBS + n), now, 8, 2)
                                    .status(n % 10 == 0 ? JobState.CANCELLED : JobState.SUCCEEDED, "job " + n))
                            .toList(),
                    List.of());
        }
        seed(cluster, new History("0small", now, 900, 50).runAll(5, 100));
        seed(cluster, new History("0large", now, 99_000, 1000).runAll(20, 100));
    }

    private static void seed(WatchedCluster cluster, History job) {
        cluster.seed(List.of(job.status(JobState.SUCCEEDED, null)), List.of());
        List<AttemptStatus> attempts = job.attempts();
        for (int from = 0; from < attempts.size(); from += ROWS_PER_COMMIT) {
            cluster.seed(List.of(), attempts.subList(from, Math.min(attempts.size(), from + ROWS_PER_COMMIT)));
        }
    }

    private static void time(WatchedCluster cluster, Visitor user, String path) throws IOException {
        long[] wall = new long[REQUESTS];
        long[] cpu = new long[REQUESTS];
        int bytes = 0;
        for (int request = 0; request < REQUESTS; request++) {
            // H2 answers a repeated query from its cache until something is written.
            seed(cluster, new History("0", Instant.now(), 1, 1).runAll(1, 100));
            long cpuBefore = cpuNanos(REQUEST_THREADS);
            long start = System.nanoTime();
            Connection.Response response = user.request(path).execute();
            bytes = response.bodyAsBytes().length;
            wall[request] = System.nanoTime() - start;
            cpu[request] = cpuNanos(REQUEST_THREADS) - cpuBefore;
            assertThat(response.statusCode()).isEqualTo(200);
        }
        System.out.printf(
                "%-42s %4d ms, %4d ms of CPU, %3d KiB%n", path, medianMillis(wall), medianMillis(cpu), bytes >> 10);
    }

    private static long medianMillis(long[] nanos) {
        Arrays.sort(nanos);
        return nanos[nanos.length / 2] / 1_000_000;
    }

    private static long cpuNanos(String threadName) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return Arrays.stream(threads.dumpAllThreads(false, false, 0))
                .filter(thread -> thread.getThreadName().contains(threadName))
                .mapToLong(thread -> threads.getThreadCpuTime(thread.getThreadId()))
                .sum();
    }
}
