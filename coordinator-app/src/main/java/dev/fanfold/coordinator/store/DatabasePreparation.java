package dev.fanfold.coordinator.store;

import dev.fanfold.cluster.startup.StartupRefusedException;
import dev.fanfold.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.springframework.boot.context.event.ApplicationPreparedEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Refuses a database that Fanfold cannot use, and keeps the default one private, before anything connects. */
final class DatabasePreparation implements ApplicationListener<ApplicationPreparedEvent> {
    @Override
    public void onApplicationEvent(ApplicationPreparedEvent event) {
        ConfigurableEnvironment settings = event.getApplicationContext().getEnvironment();
        // The default URL is made of the directory, and H2 takes no relative path.
        Path home = Path.of(settings.getRequiredProperty("fanfold.directory")).toAbsolutePath();
        settings.getPropertySources()
                .addFirst(new MapPropertySource("absolute directory", Map.of("fanfold.directory", home.toString())));
        String url = settings.getRequiredProperty("spring.datasource.url");
        Path directory = home.resolve("db");
        if (DatabaseKind.of(url) == DatabaseKind.H2 && url.contains(directory.toString())) {
            try {
                // Job specs hold whatever users pass to their commands.
                Files.setPosixFilePermissions(
                        Files.createDirectories(directory), PosixFilePermissions.fromString("rwx------"));
            } catch (IOException e) {
                throw new StartupRefusedException(
                        "The database directory " + directory + " cannot be created: " + LocalFiles.reason(e) + ".",
                        "Set fanfold.directory to a directory that this user can write.");
            }
        }
    }
}
