package dev.fanfold.cli.run;

import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.OptionGroup;
import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.runtime.JobArguments;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code fanfold run} with a built-in job, whose description gives the options. */
public final class RunBuiltInCommand extends RunCommand {
    private final JobDescription job;
    private final DescribedOptions described = new DescribedOptions(shell, syntax);
    private final Option<String> operands = declareInputs();
    private final @Nullable Option<String> files;

    public RunBuiltInCommand(Shell shell, JobDescription job) {
        super(shell, new Syntax("run " + job.name(), "[options] INPUT... [-o DIR]", job.summary()));
        this.job = job;
        syntax.abridge("Options of every job, which 'fanfold run --help' explains");
        syntax.startSection("Options");
        described.declare(job.ownOptions());
        files = job.takesSideFiles() ? declareSideFiles() : null;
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

    @Override
    JobRequest request() {
        List<String> paths = new ArrayList<>(operands.all());
        Map<String, List<String>> params = described.params(job.name(), paths);
        JobArguments arguments;
        try {
            arguments = new JobArguments(params, mainInputs(paths), options.read()).completedBy(job);
        } catch (UsageException e) {
            throw syntax.refuse(String.valueOf(e.getMessage()));
        }
        return request(job.name(), arguments, List.of(), files == null ? List.of() : files.all());
    }
}
