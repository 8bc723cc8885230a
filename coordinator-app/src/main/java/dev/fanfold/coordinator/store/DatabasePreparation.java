package dev.fanfold.coordinator.store;

import dev.fanfold.cluster.startup.StartupRefusedException;
import dev.fanfold.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.springframework.boot.context.event.ApplicationPreparedEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.core.env.Environment;

/** Refuses a database that Fanfold cannot use, and keeps the default one private, before anything connects. */
final class DatabasePreparation implements ApplicationListener<ApplicationPreparedEvent> {
    @Override
    public void onApplicationEvent(ApplicationPreparedEvent event) {
        Environment settings = event.getApplicationContext().getEnvironment();
        String url = settings.getRequiredProperty("spring.datasource.url");
        Path directory = Path.of(settings.getRequiredProperty("fanfold.directory"), "db");
        if (DatabaseKind.of(url) == DatabaseKind.H2 && url.contains("/db/fanfold;")) {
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
