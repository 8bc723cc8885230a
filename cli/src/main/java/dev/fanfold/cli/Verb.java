package dev.fanfold.cli;

import dev.fanfold.cli.client.JobCommand.Action;
import dev.fanfold.cli.client.JobsCommand;
import dev.fanfold.cli.client.WorkersCommand;
import dev.fanfold.cli.cluster.ClusterCommand;
import dev.fanfold.cli.cluster.ServerCommand;
import dev.fanfold.cli.command.Command;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.run.CleanCommand;
import dev.fanfold.cli.run.HadoopStreamingCommand;
import dev.fanfold.cli.run.RunClassCommand;
import dev.fanfold.cli.source.NewCommand;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The words that can follow {@code fanfold}, in the order of the help. Only the command that is asked for is made. */
enum Verb {
    RUN,
    NEW,
    HADOOP_STREAMING,
    CLEAN,
    CLUSTER,
    COORDINATOR,
    WORKER,
    JOBS,
    STATUS,
    WAIT,
    RESULT,
    LOGS,
    CANCEL,
    RETRY,
    WORKERS,
    COMPLETION;

    static @Nullable Verb named(String word) {
        for (Verb verb : values()) {
            if (verb.word().equals(word)) {
                return verb;
            }
        }
        return null;
    }

    String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Returns the command for the arguments after the verb, and takes out of them whatever else names it. */
    Command command(Shell shell, List<String> arguments) {
        return switch (this) {
            case RUN -> RunClassCommand.choose(shell, arguments);
            case NEW -> new NewCommand(shell);
            case HADOOP_STREAMING -> new HadoopStreamingCommand(shell);
            case CLEAN -> new CleanCommand(shell);
            case CLUSTER -> new ClusterCommand(shell);
            case COORDINATOR -> ServerCommand.coordinator(shell);
            case WORKER -> ServerCommand.worker(shell);
            case JOBS -> new JobsCommand(shell);
            case STATUS, WAIT, RESULT, LOGS, CANCEL, RETRY ->
                Action.valueOf(name()).command(shell);
            case WORKERS -> new WorkersCommand(shell);
            case COMPLETION -> new CompletionCommand(shell);
        };
    }
}
