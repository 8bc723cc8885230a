package dev.fanfold.jobs.command;

import dev.fanfold.api.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A program and its arguments, started as Hadoop Streaming does: by no shell, with spaces and quotes ending words. */
public record DirectCommand(String role, String text, boolean anyStatusIsSuccess) implements Command {
    private static final Pattern WORD = Pattern.compile("'([^']*)'?|\"([^\"]*)\"?|([^ '\"]+)");

    public DirectCommand {
        if (split(text).isEmpty()) {
            throw new UsageException("The " + role + " is empty. Give a command.");
        }
    }

    @Override
    public String launch(StarterShell shell) {
        return "(exec --" + shell.quote(split(text)) + ")";
    }

    @Override
    public boolean isSuccess(int status) {
        return status == 0 || (anyStatusIsSuccess && !Diagnosis.isLaunchFailure(status));
    }

    @Override
    public String howToAllow(int status) {
        return "add -D stream.non.zero.exit.is.failure=false";
    }

    static List<String> split(String text) {
        List<String> words = new ArrayList<>();
        for (Matcher word = WORD.matcher(text); word.find(); ) {
            for (int group = 1; group <= word.groupCount(); group++) {
                if (word.end(group) > word.start(group)) {
                    words.add(word.group(group));
                }
            }
        }
        return words;
    }
}
