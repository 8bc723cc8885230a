package dev.fanfold.coordinator;

import dev.fanfold.cluster.startup.ProcessExit;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;

/** The coordinator's process. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableConfigurationProperties(CoordinatorProperties.class)
public class CoordinatorApplication {
    public static void main(String[] args) {
        ProcessExit.run(CoordinatorApplication.class, args);
    }
}
