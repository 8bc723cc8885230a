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
import dev.fanfold.cli.source.PythonModules;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.runtime.JobArguments;
import java.io.IOException;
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
        namedInputs = declareNamedInputs();
        files = declareSideFiles("file");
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

    /** Returns the command for the arguments after {@code run}, and takes a built-in job or a script out of them. */
    public static Command choose(Shell shell, List<String> arguments) {
        boolean startsWithOption = !arguments.isEmpty() && arguments.get(0).startsWith("-");
        int at = startsWithOption ? firstOperand(arguments, new RunClassCommand(shell).syntax()) : 0;
        JobDescription job = at < arguments.size() ? InstalledJobs.find(arguments.get(at)) : null;
        if (job != null) {
            arguments.remove(at);
            return new RunBuiltInCommand(shell, job);
        }
        JobDescription python =
                startsWithOption || isScript(arguments, at) ? InstalledJobs.find(RunScriptCommand.JOB) : null;
        if (python != null) {
            // The value of an option that only scripts have may have been taken for the job.
            int script = isScript(arguments, at)
                    ? at
                    : firstOperand(arguments, new RunScriptCommand(shell, python, "").syntax());
            if (isScript(arguments, script)) {
                return new RunScriptCommand(shell, python, arguments.remove(script));
            }
        }
        return new RunClassCommand(shell);
    }

    private static int firstOperand(List<String> arguments, Syntax syntax) {
        int at = 0;
        while (at < arguments.size() && arguments.get(at).startsWith("-")) {
            at += Math.max(1, syntax.width(arguments.get(at)));
        }
        return at;
    }

    private static boolean isScript(List<String> arguments, int at) {
        return at < arguments.size() && arguments.get(at).endsWith(PythonModules.SUFFIX);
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
    JobRequest request() throws IOException {
        Map<String, List<String>> values = new LinkedHashMap<>();
        for (Map.Entry<String, String> param : params.all()) {
            values.computeIfAbsent(param.getKey(), name -> new ArrayList<>()).add(param.getValue());
        }
        List<InputSpec> all = mainInputs(inputs.all());
        all.addAll(namedInputs(namedInputs));
        return request(
                job.get(),
                new JobArguments(values, all, options.read()),
                byName("--jar", jars.all()),
                byName("--file", files.all()),
                List.of());
    }
}
