package dev.fanfold.jobs.command;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Code for bash, in which any failing part of a pipeline is a failure.
 *
 * @param code what runs in place of {@code text}; it may use each {@link #variable}
 * @param successes the exit statuses that are no failure
 * @param values those of the variables
 */
public record ShellCommand(String role, String text, String code, List<Integer> successes, List<Text> values)
        implements Command {
    private static final Pattern LONE_PROGRAM = Pattern.compile(
            "(?!time |coproc )([\\w/][\\w./-]*) (?:[\\w ./=:,+-]++|\\$\\{fanfold_values\\+\"\\$\\{fanfold_values\\[\\d+]}\"})*+");

    /** One line, so that bash counts the command's own lines from 1. */
    private static final String LAUNCH =
            "fanfold_prelude=$1; shift; eval \"$fanfold_prelude\"; fanfold_prepare \"$@\"; set --; eval \"$fanfold_command\"";

    /** Returns the command that an option gives, with the statuses of {@code --ok-exit}. */
    public static ShellCommand of(Arguments arguments, Option<String> role) {
        String text = arguments.get(role);
        List<Integer> successes = new ArrayList<>(List.of(0));
        for (List<Integer> statuses : arguments.all(CommandOptions.OK_EXIT)) {
            successes.addAll(statuses);
        }
        return new ShellCommand(role.name(), text, text, successes, List.of());
    }

    /** Returns code that gives one of the values as one word, inside double quotes and outside them. */
    public static String variable(int index) {
        return "${fanfold_values+\"${fanfold_values[" + index + "]}\"}";
    }

    /** Returns this command with other code, and the values that the code uses. */
    public ShellCommand bind(String newCode, List<Text> newValues) {
        return new ShellCommand(role, text, newCode, successes, newValues);
    }

    @Override
    public List<String> arguments() {
        String statuses = successes.stream().map(String::valueOf).collect(Collectors.joining(" ", " ", " "));
        List<String> line = runsInStarter() ? new ArrayList<>() : Shells.commandLine(LAUNCH, "bash", Shells.PRELUDE);
        line.addAll(List.of(statuses, withoutFork()));
        values.forEach(value -> line.add(Shells.escape(value)));
        return line;
    }

    /** A fork has the starter's {@code $$}, so code that asks for its own process gets a new shell. */
    @Override
    public boolean runsInStarter() {
        return !code.contains("$$") && !code.contains("${$") && !code.contains("PPID");
    }

    /** A lone program takes its shell's place, unless bash has it built in. */
    private String withoutFork() {
        Matcher lone = LONE_PROGRAM.matcher(code);
        return lone.matches() ? "enable " + lone.group(1) + " 2>/dev/null || exec " + code + "; " + code : code;
    }

    @Override
    public boolean isSuccess(int status) {
        return successes.contains(status);
    }

    @Override
    public String howToAllow(int status) {
        return "add --ok-exit " + status;
    }
}
