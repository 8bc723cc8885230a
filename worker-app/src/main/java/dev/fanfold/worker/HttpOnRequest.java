package dev.fanfold.worker;

import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.core.env.ConfigurableEnvironment;

/** Starts no web server unless a port is given. Workers on one machine then do not collide, and they start sooner. */
final class HttpOnRequest implements EnvironmentPostProcessor {
    @Override
    public void postProcessEnvironment(ConfigurableEnvironment environment, SpringApplication application) {
        if (!environment.containsProperty("server.port")) {
            application.setWebApplicationType(WebApplicationType.NONE);
        }
    }
}
