package dev.fanfold.coordinator.watch;

import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.runtime.coordinator.Coordinator;
import dev.fanfold.scheduler.status.Load;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** How busy the cluster is, read at each scrape. A standby reports zeros. */
@Component
class LoadGauges {
    private final MeterRegistry meters;
    private final ActiveCoordinator active;

    LoadGauges(MeterRegistry meters, ActiveCoordinator active) {
        this.meters = meters;
        this.active = active;
        gauge("fanfold.active", "1 on the active coordinator, 0 on a standby", load -> 1);
        gauge("fanfold.jobs.live", "Jobs that are queued or running", Load::liveJobs);
        gauge("fanfold.workers", "Workers heard from within one lease", Load::workers);
        gauge("fanfold.slots", "Slots of the workers that take tasks", Load::slots);
        gauge("fanfold.queue.depth", "Attempts that were published and have not started", Load::queued);
        gauge("fanfold.tasks.waiting", "Tasks of live jobs that have not finished and are not running", Load::waiting);
        gauge("fanfold.attempts.running", "Attempts that are running", Load::running);
    }

    private void gauge(String name, String description, Function<Load, Integer> value) {
        Gauge.builder(
                        name,
                        () -> active.find().map(Coordinator::load).map(value).orElse(0))
                .description(description)
                .register(meters);
    }
}
