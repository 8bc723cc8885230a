package dev.fanfold.jobs.command;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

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
    private final String beforeValues;
    private final String afterValues;

    private ShellCommand(String role, String text, List<Integer> successes, String beforeValues, String afterValues) {
        this.role = role;
        this.text = text;
        this.successes = successes;
        this.beforeValues = beforeValues;
        this.afterValues = afterValues;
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
        String text = arguments.get(role);
        if (LONE_PROGRAM.matcher(code).matches()) {
            // The fork then does nothing but become the program.
            return new ShellCommand(role.name(), text, successes, "fanfold_values=(", "); " + code);
        }
        StringBuilder statuses = new StringBuilder(" ");
        successes.forEach(status -> statuses.append(status).append(' '));
        String words = Shells.quote(List.of(statuses.toString(), code));
        // A fork has the starter's $$, so code that asks for its own process gets a new shell.
        if (code.contains("$$") || code.contains("${$") || code.contains("PPID")) {
            String shell = Shells.quote(Shells.commandLine(IN_NEW_SHELL, "bash", Shells.PRELUDE));
            return new ShellCommand(role.name(), text, successes, shell + words, "");
        }
        return new ShellCommand(role.name(), text, successes, "(fanfold_prepare" + words, EVALUATE + ")");
    }

    /** Returns code that gives one of the values as one word, inside double quotes and outside them. */
    public static String variable(int index) {
        return "${fanfold_values+\"${fanfold_values[" + index + "]}\"}";
    }

    /** Returns this command with the values of its variables. */
    public ShellCommand bind(List<Text> values) {
        StringBuilder bound = new StringBuilder(beforeValues);
        for (Text value : values) {
            bound.append(' ').append(Shells.quote(value));
        }
        return new ShellCommand(role, text, successes, bound.toString(), afterValues);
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
    public String launch() {
        return beforeValues + afterValues;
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
