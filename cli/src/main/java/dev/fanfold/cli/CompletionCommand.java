package dev.fanfold.cli;

import dev.fanfold.api.unstable.describe.InstalledJobs;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.cli.command.Command;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.cli.run.RunBuiltInCommand;
import java.io.IOException;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** {@code fanfold completion}, the one command that needs the model of all the others. */
final class CompletionCommand extends Command {
    private static final String ENTRY = "function _complete_fanfold() {\n";

    /** A script has the options of the built-in job that runs it. */
    private static final String SCRIPT_AS_JOB = """
              if [[ $COMP_LINE =~ \\ run\\ +[^\\ ]*\\.py\\  ]]; then COMP_WORDS[2]=python; fi
            """;

    CompletionCommand(Shell shell) {
        super(shell, new Syntax("completion", "[bash|zsh]", "Print a script that gives bash and zsh tab completion."));
        syntax.keepUnknownArguments();
        syntax.examples("completion > ~/.local/share/bash-completion/completions/fanfold");
    }

    @Override
    public ExitStatus execute() throws IOException {
        if (!List.of("bash", "zsh").containsAll(syntax.unknownArguments())) {
            throw syntax.refuse("There is completion for bash and zsh only.");
        }
        CommandSpec root = new RootCommand(shell).syntax().spec().name("fanfold");
        for (Verb verb : Verb.values()) {
            CommandSpec command = verb.command(shell, List.of()).syntax().spec();
            if (verb == Verb.RUN) {
                for (JobDescription job : InstalledJobs.all()) {
                    command.addSubcommand(
                            job.name(),
                            new RunBuiltInCommand(shell, job).syntax().spec());
                }
            }
            root.addSubcommand(verb.word(), command);
        }
        shell.println(AutoComplete.bash("fanfold", new CommandLine(root)).replace(ENTRY, ENTRY + SCRIPT_AS_JOB));
        return ExitStatus.SUCCESS;
    }
}
