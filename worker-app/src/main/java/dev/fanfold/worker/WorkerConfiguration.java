package dev.fanfold.worker;

import dev.fanfold.cluster.ClusterConfiguration;
import dev.fanfold.cluster.amqp.Broker;
import dev.fanfold.cluster.amqp.BrokerReportQueue;
import dev.fanfold.cluster.startup.StartupRefusedException;
import dev.fanfold.cluster.token.AccessToken;
import dev.fanfold.cluster.token.TokenSecurity;
import dev.fanfold.cluster.watch.Healths;
import dev.fanfold.engine.Engine;
import dev.fanfold.engine.EngineSettings;
import dev.fanfold.runtime.local.RunDirectory;
import dev.fanfold.runtime.worker.Worker;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.Traffic;
import dev.fanfold.storage.served.CoordinatorAddress;
import dev.fanfold.storage.served.ServedStorage;
import dev.fanfold.storage.served.WorkerStorage;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;

@Configuration(proxyBeanMethods = false)
@Import({ClusterConfiguration.class, TokenSecurity.class})
@EnableConfigurationProperties(StorageProperties.class)
class WorkerConfiguration {
    @Bean
    Traffic traffic() {
        return new Traffic();
    }

    @Bean
    @Primary
    Storage workerStorage(
            StorageProperties properties,
            @Qualifier("sharedStorage") Storage shared,
            RunDirectory scratch,
            Traffic traffic) {
        CoordinatorAddress address = properties.address();
        return address == null
                ? shared
                : new WorkerStorage(
                        new ServedStorage(address, traffic),
                        scratch.path(),
                        properties.worker().directStorage());
    }

    @Bean
    WorkerId workerId(WorkerProperties properties) {
        return WorkerId.create(properties.worker().name());
    }

    /** Creating it also clears away what killed workers have left beside it. */
    @Bean(destroyMethod = "delete")
    RunDirectory scratch(WorkerProperties properties, @Qualifier("sharedStorage") Storage storage) {
        try {
            return RunDirectory.create(properties.directory(), storage);
        } catch (IOException e) {
            throw new StartupRefusedException(
                    "The worker cannot write in " + properties.directory() + ": " + LocalFiles.reason(e) + ".",
                    "Set fanfold.directory to a local directory with room for spills.");
        }
    }

    @Bean
    Engine engine(Storage storage, RunDirectory scratch, WorkerProperties properties) {
        return new Engine(storage, new EngineSettings(properties.memoryBytesPerTask(), scratch.path(), true));
    }

    @Bean
    Worker worker(
            WorkerId id,
            WorkerProperties properties,
            Engine engine,
            Storage storage,
            Broker broker,
            WorkerEvents events,
            MeterRegistry meters,
            StorageProperties route,
            Traffic traffic) {
        Worker worker =
                new Worker(id.value(), properties.slots(), engine, storage, new BrokerReportQueue(broker), events);
        CoordinatorAddress address = route.address();
        // On the tasks' own link, a copy that failed while the coordinator restarts would have every task handed back.
        worker.startLiveLogs(address == null ? storage : new ServedStorage(address, traffic));
        Gauge.builder("fanfold.worker.slots", properties::slots)
                .description("How many tasks can run at once")
                .register(meters);
        Gauge.builder("fanfold.worker.running", worker::running)
                .description("Attempts that are running")
                .register(meters);
        return worker;
    }

    @Bean
    @ConditionalOnWebApplication
    AccessToken accessToken(WorkerProperties properties) {
        String token = properties.token();
        if (token != null && !token.isEmpty()) {
            return AccessToken.of(token);
        }
        return properties.tokenFile() == null ? AccessToken.unknown() : AccessToken.read(properties.tokenFile());
    }

    @Bean
    HealthIndicator storageHealthIndicator(TaskIntake intake) {
        return () -> Healths.of(intake.storageProblem());
    }

    @Bean
    HealthIndicator listenersHealthIndicator(TaskIntake intake) {
        return () -> Healths.of(intake.listeningProblem());
    }
}
