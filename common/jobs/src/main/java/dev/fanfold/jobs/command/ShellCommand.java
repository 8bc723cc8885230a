package dev.fanfold.jobs.command;

import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.Option;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Code for bash, in which any failing part of a pipeline is a failure.
 *
 * @param code what runs in place of {@code text}; it may use {@link #FILE} and {@link #OUT}
 * @param successes the exit statuses that are no failure
 */
public record ShellCommand(
        String role,
        String text,
        String code,
        List<Integer> successes,
        @Nullable Path file,
        @Nullable Path out) implements Command {
    /** Code that gives the path of {@code file} as one word, inside double quotes and outside them. */
    public static final String FILE = "${fanfold_file+\"$fanfold_file\"}";

    /** As {@link #FILE}, for {@code out}. */
    public static final String OUT = "${fanfold_out+\"$fanfold_out\"}";

    /** One line, so that bash counts the command's own lines from 1. */
    private static final String LAUNCH =
            "fanfold_prelude=$1; shift; eval \"$fanfold_prelude\"; eval \"$fanfold_command\"";

    /** Returns the command that an option gives, with the statuses of {@code --ok-exit}. */
    public static ShellCommand of(Arguments arguments, Option<String> role) {
        String text = arguments.get(role);
        List<Integer> successes = new ArrayList<>(List.of(0));
        for (List<Integer> statuses : arguments.all(CommandOptions.OK_EXIT)) {
            successes.addAll(statuses);
        }
        return new ShellCommand(role.name(), text, text, successes, null, null);
    }

    /** Returns this command with other code, and the paths that the code uses. */
    public ShellCommand bind(String newCode, @Nullable Path newFile, @Nullable Path newOut) {
        return new ShellCommand(role, text, newCode, successes, newFile, newOut);
    }

    @Override
    public List<String> arguments() {
        String statuses = successes.stream().map(String::valueOf).collect(Collectors.joining(" ", " ", " "));
        return Shells.commandLine(LAUNCH, "bash", Shells.PRELUDE, statuses, escape(file), escape(out), code);
    }

    @Override
    public boolean isSuccess(int status) {
        return successes.contains(status);
    }

    @Override
    public String howToAllow(int status) {
        return "add --ok-exit " + status;
    }

    /** Only a URI keeps every byte of a name, whatever the locale; its escapes become those of {@code printf %b}. */
    private static String escape(@Nullable Path path) {
        return path == null
                ? ""
                : path.toUri().getRawPath().replaceFirst("/$", "").replace("%", "\\x");
    }
}
