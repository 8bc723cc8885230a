package dev.fanfold.jobs.command;

import dev.fanfold.api.Plan;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.describe.Arguments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What all commands of a task share. */
final class Site {
    final Path scratch;
    final Path directory;
    final SearchPath searchPath;

    private final Hooks hooks;
    private final Map<String, String> userVariables;

    /** The code that takes any of the job's starters to this task. */
    private final String entry;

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
        entry = "cd" + Shells.quote(List.of(directory.toString())) + " || exit; " + Shells.export(variables);
    }

    /** Runs a command to its end, and returns its exit status. */
    int run(Command command, Feed feed, Commands.Reader reader, StandardError stderr)
            throws IOException, InterruptedException {
        Starter starter = hooks.resident(Starter.class, home -> new Starter(userVariables, home));
        starter.enter(entry);
        starter.export(feed.variables());
        return starter.run(command.launch(), feed.writer(), reader, stderr::accept, command::isSuccess);
    }
}
