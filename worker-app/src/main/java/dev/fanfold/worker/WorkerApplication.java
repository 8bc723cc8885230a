package dev.fanfold.worker;

import dev.fanfold.cluster.startup.ProcessExit;
import dev.fanfold.runtime.worker.Watchdog;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;

/** The worker's process. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableConfigurationProperties(WorkerProperties.class)
public class WorkerApplication {
    public static void main(String[] args) {
        Watchdog.adopt(Watchdog.Role.WORKER);
        Tether.hold();
        ProcessExit.run(WorkerApplication.class, args);
    }
}
