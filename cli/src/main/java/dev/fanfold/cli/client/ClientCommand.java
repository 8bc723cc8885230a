package dev.fanfold.cli.client;

import dev.fanfold.cli.command.Command;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.cli.report.Json;
import dev.fanfold.cli.report.Reporter;
import java.io.IOException;

/** A command that asks a coordinator, and prints the answer as text or JSON. */
abstract class ClientCommand extends Command {
    private final CoordinatorOptions coordinator = new CoordinatorOptions(shell, syntax);
    private final Option<Boolean> json = syntax.flag("--json", "Print JSON.");

    ClientCommand(Shell shell, Syntax syntax) {
        super(shell, syntax);
        syntax.listNextFirst();
    }

    @Override
    public final ExitStatus execute() throws IOException, InterruptedException {
        try (Reporter reporter = new Reporter(shell, null, syntax.isQuiet())) {
            return execute(coordinator.connect(reporter::notice), reporter);
        }
    }

    abstract ExitStatus execute(CoordinatorClient client, Reporter reporter) throws IOException, InterruptedException;

    final boolean wantsJson() {
        return json.isGiven();
    }

    /** Prints an answer: the value under {@code --json}, and otherwise the text. */
    final void print(Object value, String text) throws IOException {
        shell.println(wantsJson() ? Json.line(value) : text);
    }
}
