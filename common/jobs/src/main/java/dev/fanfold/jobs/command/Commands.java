package dev.fanfold.jobs.command;

import dev.fanfold.api.AttemptFailedException;
import dev.fanfold.api.Plan;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.describe.Arguments;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs one task's commands, one after another, in a directory that holds the job's side files. */
public final class Commands {
    private final Plan plan;
    private final Map<String, String> userVariables;
    private final Secrets secrets;
    private @Nullable Site site;

    /** Reads a command's standard output to its end. */
    @FunctionalInterface
    public interface Reader {
        void readFrom(InputStream stdout) throws IOException;
    }

    /** Why a command failed: in full, and in a line that follows the name of its input. */
    public record Failure(String message, String summary) {}

    /** Call this while the job is defined. Nothing is set up until a command runs. */
    public Commands(Plan plan) {
        this.plan = plan;
        userVariables = CommandOptions.variables(Arguments.of(plan));
        secrets = new Secrets(userVariables);
        plan.settings().sideEffects();
        plan.onCleanUp(this::close);
    }

    /** Runs a command to its end, and fails the attempt if the command fails. */
    public void run(Command command, Feed feed, Reader reader) throws InterruptedException {
        Optional<Failure> failure = tryRun(command, feed, reader);
        if (failure.isPresent()) {
            throw new AttemptFailedException(failure.get().message());
        }
    }

    /** Runs a command to its end, and returns its failure if it had one. */
    public Optional<Failure> tryRun(Command command, Feed feed, Reader reader) throws InterruptedException {
        try {
            return runIn(site(), command, feed, reader);
        } catch (IOException e) {
            throw new AttemptFailedException("Cannot run the " + command.role() + " on " + feed.place() + ". " + e);
        }
    }

    private Optional<Failure> runIn(Site here, Command command, Feed feed, Reader reader)
            throws IOException, InterruptedException {
        StandardError stderr = new StandardError(plan, secrets);
        long startMillis = System.currentTimeMillis();
        long startNanos = System.nanoTime();
        int status = here.run(command, feed, reader, stderr);
        Hooks.of(plan)
                .onlooker()
                .commandEnded(feed.place(), status, startMillis, (System.nanoTime() - startNanos) / 1_000_000);
        if (command.isSuccess(status)) {
            return Optional.empty();
        }
        return Optional.of(
                new Diagnosis(command, here.directory, here.searchPath).explain(status, feed.place(), stderr));
    }

    /** Returns a directory for the job's own use, beside that of its commands. */
    public Path scratch() throws IOException {
        return site().scratch;
    }

    private Site site() throws IOException {
        if (site == null) {
            site = new Site(plan, userVariables);
        }
        return site;
    }

    private void close() throws IOException {
        if (site == null) {
            return;
        }
        site.leave();
        if (!Arguments.of(plan).get(CommandOptions.HADOOP)) {
            SideFiles.noteOthers(site.directory, plan, new HashSet<>());
        }
    }
}
