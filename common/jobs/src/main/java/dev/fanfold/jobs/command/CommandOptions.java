package dev.fanfold.jobs.command;

import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.api.unstable.describe.Option.Trait;
import dev.fanfold.api.unstable.describe.OptionGroup;
import dev.fanfold.api.unstable.describe.Parsers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The options of every job that runs commands. */
public final class CommandOptions {
    public static final Option<Map.Entry<String, String>> ENV = Option.parsed(
                    "--env K=V", CommandOptions::variable, "A variable for the commands. Repeatable.")
            .repeated()
            .with(Trait.VARIABLE);
    static final Option<List<Integer>> OK_EXIT = Option.parsed(
                    "--ok-exit CODES", CommandOptions::statuses, "Exit statuses that count as success, as in 0,1.")
            .repeated();

    public static final OptionGroup GROUP = OptionGroup.of("Running commands", ENV, OK_EXIT);

    public static final Option<Boolean> HADOOP =
            Option.flag("--hadoop", "Follow the rules of Hadoop Streaming.").with(Trait.INTERNAL);
    public static final Option<String> ARCHIVE =
            Option.text("--archive NAME", "A side file to unpack.").repeated().with(Trait.INTERNAL);

    private CommandOptions() {}

    static Map<String, String> variables(Arguments arguments) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (Map.Entry<String, String> variable : arguments.all(ENV)) {
            variables.put(variable.getKey(), variable.getValue());
        }
        return variables;
    }

    private static Map.Entry<String, String> variable(String assignment) {
        int equals = assignment.indexOf('=');
        if (equals < 1 || assignment.indexOf('\0') >= 0) {
            // What was given may be a secret.
            throw new IllegalArgumentException("Each must be NAME=VALUE, with a name and no NUL character.");
        }
        return Map.entry(assignment.substring(0, equals), assignment.substring(equals + 1));
    }

    private static List<Integer> statuses(String list) {
        List<Integer> statuses = new ArrayList<>();
        for (String status : list.strip().split("\\s*,\\s*|\\s+", -1)) {
            statuses.add((int) Parsers.wholeNumber(status, 0, 255));
        }
        return statuses;
    }
}
