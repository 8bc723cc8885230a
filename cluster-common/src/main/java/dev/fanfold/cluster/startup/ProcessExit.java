package dev.fanfold.cluster.startup;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Lets any thread end the process in good order, without shutting down the context from inside it. */
public final class ProcessExit {
    private final CompletableFuture<Integer> status = new CompletableFuture<>();

    /** Runs an application until a signal or a {@link #request} ends it. */
    public static void run(Class<?> application, String[] args) {
        // Spring would warm up, on another thread, a validator and converters that nothing here uses.
        System.setProperty("spring.backgroundpreinitializer.ignore", "true");
        SpringApplication spring = new SpringApplication(application);
        // The working directory may be some other Spring project, whose application.properties is not meant for us.
        spring.setDefaultProperties(Map.of("spring.config.location", "classpath:/"));
        ConfigurableApplicationContext context = spring.run(args);
        int requested = context.getBean(ProcessExit.class).status.join();
        System.exit(SpringApplication.exit(context, () -> requested));
    }

    public void request(int exitStatus) {
        status.complete(exitStatus);
    }

    public Optional<Integer> requested() {
        return status.isDone() ? Optional.of(status.join()) : Optional.empty();
    }
}
