package dev.fanfold.cli;

import dev.fanfold.api.unstable.describe.InstalledJobs;
import dev.fanfold.cli.command.Command;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Suggestions;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.cli.report.TextTable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** {@code fanfold} without a known verb. */
final class RootCommand extends Command {
    private final Option<Boolean> version = syntax.flag("-V --version", "Show the version.");

    RootCommand(Shell shell) {
        super(shell, new Syntax("", "COMMAND [options]", "MapReduce on one machine or a small cluster."));
        syntax.keepUnknownArguments();
        syntax.examples(
                "run wordcount books",
                "new words.py",
                "run words.py books",
                "run groupby --by user --sum bytes events.csv",
                "cluster --workers 3",
                "run sort records -o sorted --coordinator http://127.0.0.1:7420");
    }

    @Override
    public boolean parse(List<String> arguments) {
        boolean proceed = super.parse(arguments);
        if (!version.isGiven()) {
            TextTable commands = new TextTable();
            for (Verb verb : Verb.values()) {
                commands.row(
                        verb.word(), verb.command(shell, List.of()).syntax().summary());
            }
            syntax.explain("Commands, each with its own --help:\n" + commands.render("  "));
        }
        return proceed;
    }

    @Override
    public ExitStatus execute() throws IOException {
        if (!syntax.unknownArguments().isEmpty()) {
            throw refuse(syntax.unknownArguments().get(0));
        }
        if (version.isGiven()) {
            shell.println("fanfold "
                    + Objects.toString(Main.class.getPackage().getImplementationVersion(), "(not packaged)"));
            return ExitStatus.SUCCESS;
        }
        shell.err().println(syntax.help());
        return ExitStatus.USAGE;
    }

    private RuntimeException refuse(String word) {
        if (Verb.named(word) != null) {
            return syntax.refuse("Put the options after '" + word + "'.");
        }
        if (word.startsWith("-")) {
            return syntax.refuse("Unknown option '" + word + "'. A command's options come after its name.");
        }
        String suggestion = InstalledJobs.names().contains(word)
                ? " Did you mean 'run " + word + "'?"
                : Suggestions.among(Arrays.stream(Verb.values()).map(Verb::word).toList(), word);
        return syntax.refuse("Unknown command '" + word + "'." + suggestion);
    }
}
