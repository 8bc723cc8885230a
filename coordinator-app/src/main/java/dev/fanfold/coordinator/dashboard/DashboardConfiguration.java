package dev.fanfold.coordinator.dashboard;

import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.page.chart.ChartCache;
import dev.fanfold.storage.DaemonThreads;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.Executors;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.PropertySource;

@Configuration(proxyBeanMethods = false)
@PropertySource("classpath:dashboard.properties")
class DashboardConfiguration {
    /** The second lets a small job's charts pass a large one's. */
    private static final int CHART_THREADS = 2;

    private static final Duration CHART_PATIENCE = Duration.ofMillis(100);

    /** Its threads are daemons that nothing shuts down, because an interrupt inside H2 closes the database's file. */
    @Bean
    ChartCache chartCache(ActiveCoordinator active) {
        return new ChartCache(
                (jobId, stage, fromTask, toTask) -> active.store().attemptsOfTasks(jobId, stage, fromTask, toTask),
                Executors.newFixedThreadPool(CHART_THREADS, new DaemonThreads("charts")),
                InstantSource.system(),
                CHART_PATIENCE);
    }
}
