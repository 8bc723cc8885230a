package dev.fanfold.jobs.command;

import dev.fanfold.api.Plan;
import dev.fanfold.api.unstable.describe.Arguments;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** What all commands of a task share. */
final class Site implements Closeable {
    final Path scratch;
    final Path directory;
    final SearchPath searchPath;
    private final List<String> launcher = new ArrayList<>();
    private final List<String> withheld;
    private final Map<String, String> variables;
    private final Watchdog watchdog;
    private @Nullable Starter starter;
    private final ExecutorService threads = Executors.newCachedThreadPool(pump -> {
        Thread thread = new Thread(pump, "fanfold-pipe");
        thread.setDaemon(true);
        return thread;
    });

    Site(Plan plan, Map<String, String> userVariables) throws IOException {
        scratch = plan.task().workDirectory().toAbsolutePath();
        directory = Files.createDirectory(scratch.resolve("task"));
        SideFiles.install(plan.sideFiles(), Arguments.of(plan).all(CommandOptions.ARCHIVE), directory);

        SearchPath inherited = SearchPath.inherited();
        searchPath = new SearchPath(directory + ":" + userVariables.getOrDefault("PATH", inherited.value()));
        withheld = ChildEnvironment.withheld(System.getenv());
        variables = ChildEnvironment.describe(plan.task());
        ChildEnvironment.callerLocale(System.getenv()).ifPresent(locale -> variables.put("LC_ALL", locale));
        if (Arguments.of(plan).get(CommandOptions.HADOOP)) {
            variables.put(
                    "TMPDIR", Files.createDirectory(scratch.resolve("tmp")).toString());
        }
        variables.putAll(userVariables);
        variables.put("PATH", searchPath.value());

        // A session of its own lets the watchdog find the command's orphans. macOS has no setsid.
        inherited.find("setsid", directory).ifPresent(setsid -> launcher.add(setsid.toString()));

        watchdog = new Watchdog();
    }

    /** Runs a command to its end, and returns its exit status. */
    int run(Command command, Feed feed, Commands.Reader reader, StandardError stderr)
            throws IOException, InterruptedException {
        Starter running = starter != null ? starter : newStarter();
        starter = null;
        try (Pipes pipes = running.newPipes()) {
            int status = new Child(running, pipes, watchdog, threads).run(command, feed, reader, stderr);
            starter = running;
            return status;
        } finally {
            if (starter == null) {
                running.close();
            }
        }
    }

    private Starter newStarter() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(launcher)).directory(directory.toFile());
        withheld.forEach(builder.environment()::remove);
        builder.environment().putAll(variables);
        return new Starter(builder, Files.createTempDirectory(scratch, "pipes"));
    }

    @Override
    public void close() throws IOException {
        if (starter != null) {
            starter.close();
        }
        threads.shutdown();
        watchdog.close();
    }
}
