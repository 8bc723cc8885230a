package dev.fanfold.coordinator.leader;

import dev.fanfold.cluster.watch.Healths;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The coordinator's own parts of readiness. A standby is live but not ready, so a load balancer passes it over. */
@Configuration(proxyBeanMethods = false)
class Readiness {
    @Bean
    HealthIndicator leaderHealthIndicator(ActiveCoordinator active) {
        return () -> active.term()
                .map(term -> Health.up().withDetail("term", term.number()))
                .orElseGet(() -> Health.outOfService().withDetail("problem", "This coordinator is a standby."))
                .build();
    }

    @Bean
    HealthIndicator listenersHealthIndicator(ActiveCoordinator active) {
        return () -> Healths.of(active.term()
                .filter(term ->
                        !term.reports().isListening() || !term.coordinator().ready())
                .map(term -> "Reports from workers are not getting through."));
    }

    @Bean
    HealthIndicator storageHealthIndicator(StorageBeacon beacon) {
        return () -> Healths.of(beacon.problem());
    }
}
