package dev.fanfold.worker;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;

/** Without a port nobody can read a worker's health or metrics, so it configures only what running tasks needs. */
final class LeanWithoutHttp implements AutoConfigurationImportFilter, EnvironmentAware {
    private static final Set<String> NEEDED = Set.of(
            "ConfigurationPropertiesAutoConfiguration",
            "LifecycleAutoConfiguration",
            "MetricsAutoConfiguration",
            "PropertyPlaceholderAutoConfiguration",
            "RabbitAutoConfiguration",
            "SimpleMetricsExportAutoConfiguration",
            "SslAutoConfiguration",
            "TaskSchedulingAutoConfiguration");

    private boolean servesHttp;

    @Override
    public void setEnvironment(Environment environment) {
        servesHttp = HttpOnRequest.isRequested(environment);
    }

    @Override
    public boolean[] match(@Nullable String[] classNames, AutoConfigurationMetadata metadata) {
        boolean[] matches = new boolean[classNames.length];
        for (int i = 0; i < matches.length; i++) {
            String name = classNames[i];
            matches[i] = servesHttp || name == null || isNeeded(name);
        }
        return matches;
    }

    /** Spring also asks about the classes that a configuration imports, which all stay. */
    private static boolean isNeeded(String className) {
        return !className.endsWith("AutoConfiguration")
                || NEEDED.contains(className.substring(className.lastIndexOf('.') + 1));
    }
}
