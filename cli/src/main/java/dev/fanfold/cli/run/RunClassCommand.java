package dev.fanfold.cli.run;

import dev.fanfold.api.unstable.describe.InstalledJobs;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.Parsers;
import dev.fanfold.cli.command.Command;
import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Suggestions;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.cli.report.TextTable;
import dev.fanfold.cli.source.JavaCode;
import dev.fanfold.cli.source.JobJar;
import dev.fanfold.cli.source.JobJars;
import dev.fanfold.cli.source.PythonModules;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.runtime.JobArguments;
import dev.fanfold.runtime.Values;
import dev.fanfold.runtime.source.JavaJobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** {@code fanfold run} with a Java job: a class in the user's jars, or the files to make a jar of. Its help is that of {@code run} as a whole. */
public final class RunClassCommand extends RunCommand {

    private final Option<String> job = syntax.operand(
            "JOB",
            "A built-in job, a .py or .java file, a directory of Java sources or classes, or the full name of a class in --jar.");
    private final Option<String> inputs = declareInputs();
    private final Option<String> jars;
    private final Option<Map.Entry<String, String>> params;
    private final Option<Map.Entry<String, String>> namedInputs;
    private final Option<String> files;
    private final Option<String> jobClass;
    private @Nullable JavaCode code;

    public RunClassCommand(Shell shell) {
        super(
                shell,
                new Syntax("run", "JOB [options] INPUT... [-o DIR]", "Run a job, on this machine or on a cluster."));
        syntax.listNextFirst();
        jars = syntax.repeated(
                "--jar FILE", Parsers::path, "A jar with the class, or with a library it needs. Repeatable.");
        jobClass = syntax.option("--class NAME", "The job to run, if a .java file or a directory has several.");
        params = syntax.repeated("--param K=V", Values::assignment, "A parameter of the class. Repeatable.");
        namedInputs = declareNamedInputs();
        files = declareSideFiles("file");
        syntax.examples(
                "run wordcount books",
                "run words.py books",
                "run Visits.java clicks",
                "run sort records -o sorted --coordinator http://127.0.0.1:7420",
                "run com.example.Join --jar jobs.jar --input users=users.csv orders -o joined");
    }

    @Override
    public String help() {
        TextTable jobs = new TextTable();
        for (JobDescription builtIn : InstalledJobs.all()) {
            jobs.row(builtIn.name(), builtIn.summary());
        }
        syntax.explain(
                "Built-in jobs, each with its own --help:\n" + jobs.render("  ").stripTrailing()
                        + "\n\nFor the options of a Python job, see 'fanfold run words.py --help'.");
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
                startsWithOption || isScript(arguments, at) ? InstalledJobs.find(JobSpec.SCRIPT_JOB) : null;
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
        code = readCode();
        if (code == null && !jars.isGiven()) {
            throw syntax.refuse("Unknown job '" + job.get() + "'." + Suggestions.among(InstalledJobs.names(), job.get())
                    + "\nThe built-in jobs are " + String.join(", ", InstalledJobs.names())
                    + ".\nYour own is a .py or .java file, or a directory of Java. A class needs --jar FILE.");
        }
        if (!syntax.unknownArguments().isEmpty()) {
            throw syntax.refuseOption(syntax.unknownArguments().get(0));
        }
        if (code == null && jobClass.isGiven()) {
            throw syntax.refuse(
                    "--class chooses among the jobs of a .java file or a directory, and " + job.get() + " is neither.");
        }
        return true;
    }

    /** Returns null if the job is not given by its files. */
    private @Nullable JavaCode readCode() {
        try {
            if (!job.get().isEmpty() && Files.isDirectory(shell.resolve(job.get()))) {
                return isInJars(job.get()) ? null : JavaCode.ofDirectory(shell, job.get());
            }
            if (!job.get().endsWith(JavaCode.SUFFIX)) {
                return null;
            }
            requireJobFile(job.get());
            return JavaCode.ofFile(shell, job.get());
        } catch (IOException e) {
            throw CommandException.unreadable(Path.of(job.get()), e);
        }
    }

    /** A class keeps its meaning where a directory has its name. */
    private boolean isInJars(String name) {
        for (String jar : jars.all()) {
            try (ZipFile zip = new ZipFile(shell.resolve(jar).toFile())) {
                if (zip.getEntry(name.replace('.', '/') + ".class") != null) {
                    return true;
                }
            } catch (IOException e) {
                throw CommandException.unreadable(Path.of(jar), e);
            }
        }
        return false;
    }

    @Override
    JobRequest request() throws IOException {
        Map<String, List<String>> values = new LinkedHashMap<>();
        for (Map.Entry<String, String> param : params.all()) {
            values.computeIfAbsent(param.getKey(), name -> new ArrayList<>()).add(param.getValue());
        }
        List<InputSpec> all = mainInputs(inputs.all());
        all.addAll(namedInputs(namedInputs));
        Map<String, Path> libraries = byName("--jar", jars.all());
        Map<String, Path> classPath = new LinkedHashMap<>();
        String name = job.get();
        if (code != null) {
            JobJar compiled = new JobJars(shell, syntax.isQuiet()).of(code, List.copyOf(libraries.values()));
            classPath.put(JavaJobs.JAR, compiled.file());
            name = chooseClass(compiled);
        }
        classPath.putAll(libraries);
        return request(
                name,
                new JobArguments(values, all, options.read()),
                classPath,
                byName("--file", files.all()),
                List.of());
    }

    private String chooseClass(JobJar jar) {
        if (!jobClass.isGiven() && jar.jobs().size() == 1) {
            return jar.jobs().get(0);
        }
        String fileName = String.valueOf(Path.of(job.get()).getFileName());
        List<String> named = JavaJobs.named(jar.jobs(), jobClass.or(fileName.replaceFirst("\\.java$", "")));
        if (named.size() != 1) {
            String problem = jobClass.isGiven() && named.isEmpty()
                    ? " has no job called " + jobClass.get()
                    : " has several jobs";
            throw syntax.refuse(
                    job.get() + problem + ". With --class, choose among " + String.join(", ", jar.jobs()) + ".");
        }
        return named.get(0);
    }
}
