package dev.fanfold.coordinator;

import org.springframework.boot.context.properties.EnableConfigurationProperties;
import dev.fanfold.cluster.startup.ProcessExit;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** The coordinator's process. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableConfigurationProperties(CoordinatorProperties.class)
public class CoordinatorApplication {
    public static void main(String[] args) {
        ProcessExit.run(CoordinatorApplication.class, args);
    }
}
