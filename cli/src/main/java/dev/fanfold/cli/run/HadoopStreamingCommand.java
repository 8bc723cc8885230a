package dev.fanfold.cli.run;

import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.cli.hadoop.HadoopStreaming;
import dev.fanfold.cli.hadoop.StreamingJob;
import dev.fanfold.jobs.command.CommandOptions;
import dev.fanfold.jobs.stream.StreamOptions;
import dev.fanfold.protocol.Parallelism;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code fanfold hadoop-streaming}: Hadoop's flags, which have one dash, among Fanfold's options, which have two. */
public final class HadoopStreamingCommand extends SubmitCommand {
    private final List<String> hadoopArguments = new ArrayList<>();

    public HadoopStreamingCommand(Shell shell) {
        super(
                shell,
                new Syntax(
                        "hadoop-streaming",
                        "HADOOP-ARGUMENTS [options]",
                        "Run a Hadoop Streaming command line unchanged."));
    }

    @Override
    public String help() {
        return HadoopStreaming.USAGE.stripTrailing();
    }

    @Override
    public boolean parse(List<String> arguments) {
        List<String> own = new ArrayList<>();
        for (int at = 0; at < arguments.size(); ) {
            String argument = arguments.get(at);
            int width = argument.startsWith("--") ? syntax.width(argument) : 0;
            int end = Math.min(arguments.size(), at + Math.max(1, width));
            (width > 0 ? own : hadoopArguments).addAll(arguments.subList(at, end));
            at = end;
        }
        boolean asksForHelp =
                hadoopArguments.size() == 1 && List.of("-h", "-help", "-info").contains(hadoopArguments.get(0));
        return super.parse(own) && !asksForHelp;
    }

    @Override
    JobRequest request() {
        StreamingJob job = HadoopStreaming.translate(hadoopArguments, shell.workingDirectory());
        return new JobRequest(
                StreamOptions.JOB,
                options.name(),
                job.params(),
                RunCommand.mainInputs(job.inputs()),
                Map.of(),
                job.files(),
                job.params().getOrDefault(CommandOptions.ARCHIVE.name(), List.of()),
                options.read(),
                options.output(job.output(), job.compression()),
                options.parallelism(new Parallelism(job.reducers(), job.splitBytes(), false)),
                options.policy(job.policy()));
    }
}
