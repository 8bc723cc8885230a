package dev.fanfold.cli.run;

import dev.fanfold.api.unstable.describe.InstalledJobs;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.Parsers;
import dev.fanfold.cli.command.Command;
import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Suggestions;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.cli.command.Values;
import dev.fanfold.cli.report.TextTable;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.runtime.JobArguments;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code fanfold run} with a class from the user's jars. Its help is that of {@code run} as a whole. */
public final class RunClassCommand extends RunCommand {
    private final Option<String> job = syntax.operand("JOB", "A built-in job, or the full name of a class in --jar.");
    private final Option<String> inputs = declareInputs();
    private final Option<String> jars;
    private final Option<Map.Entry<String, String>> params;
    private final Option<Map.Entry<String, String>> namedInputs;
    private final Option<String> files;

    public RunClassCommand(Shell shell) {
        super(
                shell,
                new Syntax("run", "JOB [options] INPUT... [-o DIR]", "Run a job, on this machine or on a cluster."));
        syntax.listNextFirst();
        jars = syntax.repeated(
                "--jar FILE", Parsers::path, "A jar with the class, or with a library it needs. Repeatable.");
        params = syntax.repeated("--param K=V", Values::assignment, "A parameter of the class. Repeatable.");
        namedInputs = syntax.repeated(
                "--input NAME=PATH", Values::assignment, "An input that it asks for by name. Repeatable.");
        files = declareSideFiles();
        syntax.examples(
                "run wordcount books",
                "run sort records -o sorted --coordinator http://127.0.0.1:7420",
                "run com.example.Join --jar jobs.jar --input users=users.csv orders -o joined");
    }

    @Override
    public String help() {
        TextTable jobs = new TextTable();
        for (JobDescription builtIn : InstalledJobs.all()) {
            jobs.row(builtIn.name(), builtIn.summary());
        }
        syntax.explain("Built-in jobs, each with its own --help:\n" + jobs.render("  "));
        return super.help();
    }

    /** Returns the command for the arguments after {@code run}, and takes a built-in job's name out of them. */
    public static Command choose(Shell shell, List<String> arguments) {
        int at = 0;
        if (!arguments.isEmpty() && arguments.get(0).startsWith("-")) {
            Syntax syntax = new RunClassCommand(shell).syntax();
            while (at < arguments.size() && arguments.get(at).startsWith("-")) {
                at += Math.max(1, syntax.width(arguments.get(at)));
            }
        }
        JobDescription job = at < arguments.size() ? InstalledJobs.find(arguments.get(at)) : null;
        if (job == null) {
            return new RunClassCommand(shell);
        }
        arguments.remove(at);
        return new RunBuiltInCommand(shell, job);
    }

    @Override
    public boolean parse(List<String> arguments) {
        // A mistyped job would otherwise be reported as the first of its options.
        syntax.keepUnknownArguments();
        if (!super.parse(arguments)) {
            return false;
        }
        if (!jars.isGiven()) {
            throw syntax.refuse("Unknown job '" + job.get() + "'." + Suggestions.among(InstalledJobs.names(), job.get())
                    + "\nThe built-in jobs are " + String.join(", ", InstalledJobs.names())
                    + ". A class needs --jar FILE.");
        }
        if (!syntax.unknownArguments().isEmpty()) {
            throw syntax.refuseOption(syntax.unknownArguments().get(0));
        }
        return true;
    }

    @Override
    JobRequest request() {
        Map<String, List<String>> values = new LinkedHashMap<>();
        for (Map.Entry<String, String> param : params.all()) {
            values.computeIfAbsent(param.getKey(), name -> new ArrayList<>()).add(param.getValue());
        }
        List<InputSpec> all = mainInputs(inputs.all());
        for (Map.Entry<String, String> input : namedInputs.all()) {
            all.add(new InputSpec(input.getKey(), input.getValue(), null));
        }
        return request(job.get(), new JobArguments(values, all, options.read()), jars.all(), files.all());
    }
}
