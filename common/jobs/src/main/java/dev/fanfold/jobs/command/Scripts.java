package dev.fanfold.jobs.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanfold.api.AttemptFailedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;

/** The shell code that stands between a task and its commands. Each script says what it takes. */
final class Scripts {
    static final String SUPERVISOR = read("supervisor.bash");
    static final String WATCHDOG = read("watchdog.bash");
    static final String PRELUDE = read("prelude.bash");

    private static final Optional<Path> BASH =
            SearchPath.inherited().find("bash", Path.of("").toAbsolutePath());

    private Scripts() {}

    /** Returns the worker's bash by its full path, since a job may give its commands another {@code PATH}. */
    static String bash() {
        return BASH.orElseThrow(() -> new AttemptFailedException("Commands need bash, which is not on the PATH here."))
                .toString();
    }

    private static String read(String name) {
        try (InputStream script = requireNonNull(Scripts.class.getResourceAsStream(name), name)) {
            return new String(script.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
