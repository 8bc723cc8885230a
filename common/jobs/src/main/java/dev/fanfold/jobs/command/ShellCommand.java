package dev.fanfold.jobs.command;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Code for bash, in which any failing part of a pipeline is a failure. */
public final class ShellCommand implements Command {
    /** Plain words, of which the first is no reserved one, so that the starter is sure to parse them. */
    private static final Pattern LONE_PROGRAM = Pattern.compile(
            "(?!(?:if|then|elif|else|fi|for|select|while|until|do|done|case|in|esac|function|time|coproc)\\b)"
                    + "[\\w/][\\w./-]*(?: |$)(?:[\\w ./=:,+-]++|\\$\\{fanfold_values\\+\"\\$\\{fanfold_values\\[\\d+]}\"})*+");

    private static final String EVALUATE = "; eval \"$fanfold_command\"";

    /** One line, so that bash counts the command's own lines from 1. */
    private static final String IN_NEW_SHELL = "eval \"$1\"; shift; fanfold_prepare \"$@\"; set --" + EVALUATE;

    private final String role;
    private final String text;
    private final List<Integer> successes;
    private final String code;
    private final @Nullable String loneProgram;
    private final List<Text> values;

    private ShellCommand(
            String role,
            String text,
            List<Integer> successes,
            String code,
            @Nullable String loneProgram,
            List<Text> values) {
        this.role = role;
        this.text = text;
        this.successes = successes;
        this.code = code;
        this.loneProgram = loneProgram;
        this.values = values;
    }

    /** Returns the command that an option gives, with the statuses of {@code --ok-exit}. */
    public static ShellCommand of(Arguments arguments, Option<String> role) {
        return of(arguments, role, arguments.get(role));
    }

    /** As {@link #of(Arguments, Option)}, with code that runs in place of the text and may use each {@link #variable}. */
    public static ShellCommand of(Arguments arguments, Option<String> role, String code) {
        List<Integer> successes = new ArrayList<>(List.of(0));
        for (List<Integer> statuses : arguments.all(CommandOptions.OK_EXIT)) {
            successes.addAll(statuses);
        }
        String loneProgram = LONE_PROGRAM.matcher(code).matches() ? code.split(" ", 2)[0] : null;
        return new ShellCommand(role.name(), arguments.get(role), successes, code, loneProgram, List.of());
    }

    /** Returns code that gives one of the values as one word, inside double quotes and outside them. */
    public static String variable(int index) {
        return "${fanfold_values+\"${fanfold_values[" + index + "]}\"}";
    }

    /** Returns this command with the values of its variables. */
    public ShellCommand bind(List<Text> bound) {
        return new ShellCommand(role, text, successes, code, loneProgram, bound);
    }

    @Override
    public String role() {
        return role;
    }

    @Override
    public String text() {
        return text;
    }

    @Override
    public String launch(StarterShell shell) {
        if (loneProgram != null) {
            return withValuesInPlace(shell);
        }
        StringBuilder statuses = new StringBuilder(" ");
        successes.forEach(status -> statuses.append(status).append(' '));
        StringBuilder words = new StringBuilder(shell.quote(List.of(statuses.toString(), code)));
        for (Text value : values) {
            words.append(' ').append(shell.quote(value));
        }
        // A fork has the starter's $$, so code that asks for its own process gets a new shell.
        return code.contains("$$") || code.contains("${$") || code.contains("PPID")
                ? shell.quote(Shells.commandLine(IN_NEW_SHELL, "bash", Shells.PRELUDE)) + words
                : "(fanfold_prepare" + words + EVALUATE + ")";
    }

    /** A lone program has no quotes that a variable could stand in, and its only dollar signs are those of variables. */
    private String withValuesInPlace(StarterShell shell) {
        StringBuilder words = new StringBuilder();
        int from = 0;
        for (int at; (at = code.indexOf('$', from)) >= 0; ) {
            int index = Integer.parseInt(code, code.indexOf('[', at) + 1, code.indexOf(']', at), 10);
            words.append(code, from, at).append(shell.quote(values.get(index)));
            from = at + variable(index).length();
        }
        return words.append(code, from, code.length()).toString();
    }

    @Override
    public Optional<String> loneProgram() {
        return Optional.ofNullable(loneProgram);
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
