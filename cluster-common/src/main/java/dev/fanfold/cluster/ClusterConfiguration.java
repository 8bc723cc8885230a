package dev.fanfold.cluster;

import dev.fanfold.cluster.amqp.Broker;
import dev.fanfold.cluster.amqp.Subscriptions;
import dev.fanfold.cluster.startup.ProcessExit;
import dev.fanfold.cluster.watch.Healths;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.Storages;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.EnableScheduling;

/** The beans that both processes have. */
@Configuration(proxyBeanMethods = false)
@EnableScheduling
public class ClusterConfiguration {
    @Bean
    Broker broker(CachingConnectionFactory connections) {
        return new Broker(connections);
    }

    @Bean
    Subscriptions subscriptions(Broker broker, MeterRegistry meters) {
        return new Subscriptions(broker, meters);
    }

    @Bean
    HealthIndicator brokerHealthIndicator(Broker broker) {
        return () -> Healths.of(broker.problem());
    }

    @Bean
    Storage sharedStorage() {
        return Storages.standard();
    }

    @Bean
    ProcessExit processExit() {
        return new ProcessExit();
    }
}
