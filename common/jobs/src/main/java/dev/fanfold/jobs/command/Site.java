package dev.fanfold.jobs.command;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Plan;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.describe.Arguments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What all commands of a task share. */
final class Site {
    final Path scratch;
    final Path directory;
    final SearchPath searchPath;

    private final Hooks hooks;
    private final Map<String, String> userVariables;

    /** The code that takes any of the job's starters to this task. */
    private final Map<StarterShell, String> entries = new EnumMap<>(StarterShell.class);

    private final Map<String, StarterShell> shells = new HashMap<>();
    private @Nullable Starter lastUsed;

    Site(Plan plan, Map<String, String> userVariables) throws IOException {
        this.userVariables = userVariables;
        hooks = Hooks.of(plan);
        scratch = plan.task().workDirectory().toAbsolutePath();
        directory = Files.createDirectory(scratch.resolve("task"));
        SideFiles.install(plan.sideFiles(), Arguments.of(plan).all(CommandOptions.ARCHIVE), directory);
        searchPath = new SearchPath(directory + ":"
                + userVariables.getOrDefault("PATH", SearchPath.inherited().value()));
        Map<String, String> variables = ChildEnvironment.describe(plan.task());
        if (Arguments.of(plan).get(CommandOptions.HADOOP)) {
            variables.put(
                    "TMPDIR", Files.createDirectory(scratch.resolve("tmp")).toString());
        }
        variables.keySet().removeAll(userVariables.keySet());
        variables.put("PATH", searchPath.value());
        for (StarterShell shell : StarterShell.values()) {
            entries.put(
                    shell, "cd" + shell.quote(List.of(directory.toString())) + " || exit; " + shell.export(variables));
        }
    }

    /** Runs a command to its end, and returns its exit status. */
    int run(Command command, Feed feed, Commands.Reader reader, StandardError stderr)
            throws IOException, InterruptedException {
        Starter starter = starterFor(command);
        lastUsed = starter;
        starter.enter(requireNonNull(entries.get(starter.shell)));
        starter.export(feed.variables());
        return starter.run(command.launch(starter.shell), feed.writer(), reader, stderr::accept, command::isSuccess);
    }

    /** Call this after the task's last command. */
    void leave() throws IOException {
        if (lastUsed != null) {
            lastUsed.flush();
        }
    }

    /** A slot that has once needed bash keeps it for the rest of the job. */
    private Starter starterFor(Command command) throws IOException, InterruptedException {
        StarterShell wanted = command.loneProgram()
                .map(program -> shells.computeIfAbsent(program, this::shellFor))
                .orElse(StarterShell.BASH);
        while (true) {
            Starter starter = hooks.resident(Starter.class, home -> new Starter(wanted, userVariables, home));
            if (starter.shell == wanted || starter.shell == StarterShell.BASH) {
                return starter;
            }
            starter.close();
        }
    }

    private StarterShell shellFor(String program) {
        return userVariables.keySet().stream().allMatch(ChildEnvironment::isIdentifier)
                ? StarterShell.forProgram(program, searchPath, directory)
                : StarterShell.BASH;
    }
}
