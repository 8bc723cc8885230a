package dev.fanfold.cli.run;

import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.OptionGroup;
import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.jobs.command.CommandOptions;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.runtime.JobArguments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code fanfold run} with a built-in job, whose description gives the options. */
public sealed class RunBuiltInCommand extends RunCommand permits RunScriptCommand {
    private final JobDescription job;
    private final DescribedOptions described = new DescribedOptions(shell, syntax);
    private final Option<String> operands = declareInputs();
    private final @Nullable Option<String> files;

    public RunBuiltInCommand(Shell shell, JobDescription job) {
        this(shell, job, job.name(), List.of());
    }

    /**
     * Makes the command under another name.
     *
     * @param implied the names of the job's options that are not offered, since the subclass sets them
     */
    RunBuiltInCommand(Shell shell, JobDescription job, String name, List<String> implied) {
        super(shell, new Syntax("run " + name, "[options] INPUT... [-o DIR]", job.summary()));
        this.job = job;
        syntax.abridge("Options of every job, which 'fanfold run --help' explains");
        syntax.startSection("Options");
        described.declare(job.ownOptions().stream()
                .filter(option -> !implied.contains(option.name()))
                .toList());
        files = job.takesSideFiles() ? declareSideFiles(unpacksDirectories() ? "file or directory" : "file") : null;
        for (OptionGroup group : job.groups()) {
            syntax.startSection(group.title());
            described.declare(group.options());
        }
        List<String> examples = new ArrayList<>();
        for (String arguments : job.examples()) {
            examples.add("run " + job.name() + " " + arguments);
        }
        syntax.examples(examples.toArray(new String[0]));
    }

    private boolean unpacksDirectories() {
        return job.options().contains(CommandOptions.ARCHIVE);
    }

    @Override
    final JobRequest request() throws IOException {
        List<String> paths = new ArrayList<>(operands.all());
        Map<String, List<String>> params = described.params(job.name(), paths);
        return request(params, mainInputs(paths), files == null ? List.of() : files.all());
    }

    /** Makes the request from what was typed. A subclass may add to the parameters and the inputs. */
    JobRequest request(Map<String, List<String>> params, List<InputSpec> inputs, List<String> files)
            throws IOException {
        Map<String, Path> shipped = byName("--file", files);
        List<String> directories = new ArrayList<>();
        if (unpacksDirectories()) {
            for (Map.Entry<String, Path> file : shipped.entrySet()) {
                if (Files.isDirectory(shell.workingDirectory().resolve(file.getValue()))) {
                    directories.add(file.getKey());
                }
            }
        }
        if (!directories.isEmpty()) {
            params.put(CommandOptions.ARCHIVE.name(), directories);
        }
        JobArguments arguments;
        try {
            arguments = new JobArguments(params, inputs, options.read()).completedBy(job);
        } catch (UsageException e) {
            throw syntax.refuse(String.valueOf(e.getMessage()));
        }
        return request(job.name(), arguments, Map.of(), shipped, directories);
    }
}
