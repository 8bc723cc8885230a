package dev.fanfold.worker;

import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;

/** Starts no web server unless a port is given. Workers on one machine then do not collide, and they start sooner. */
final class HttpOnRequest implements EnvironmentPostProcessor {
    static boolean isRequested(Environment environment) {
        return environment.containsProperty("server.port");
    }

    @Override
    public void postProcessEnvironment(ConfigurableEnvironment environment, SpringApplication application) {
        if (!isRequested(environment)) {
            application.setWebApplicationType(WebApplicationType.NONE);
        }
    }
}
