package dev.fanfold.cli.run;

import dev.fanfold.api.unstable.describe.Parsers;
import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.OutputSpec.Compression;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.runtime.JobArguments;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What {@code fanfold run} is for any job: its inputs and its output. */
abstract class RunCommand extends SubmitCommand {
    private final Option<String> output = syntax.option(
            "-o --output DIR", Parsers::path, "Write parts to this directory or s3:// URI, not to standard output.");

    RunCommand(Shell shell, Syntax syntax) {
        super(shell, syntax);
    }

    final Option<String> declareInputs() {
        return syntax.operands("INPUT...", "Files, directories, quoted globs, s3:// URIs, or - for standard input.");
    }

    static List<InputSpec> mainInputs(List<String> paths) {
        List<InputSpec> inputs = new ArrayList<>();
        for (String path : paths) {
            inputs.add(InputSpec.of(path));
        }
        return inputs;
    }

    final Option<String> declareSideFiles() {
        return syntax.repeated("--file PATH", Parsers::path, "A file that every task gets under its name. Repeatable.");
    }

    final JobRequest request(String job, JobArguments arguments, List<String> jars, List<String> files) {
        checkInputs(arguments.inputs());
        return new JobRequest(
                job,
                options.name(),
                arguments.params(),
                arguments.inputs(),
                byName("--jar", jars),
                byName("--file", files),
                List.of(),
                arguments.read(),
                options.output("-".equals(output.orNull()) ? null : output.orNull(), Compression.NONE),
                options.parallelism(Parallelism.DEFAULT),
                options.policy(Policy.DEFAULT));
    }

    private void checkInputs(List<InputSpec> inputs) {
        if (inputs.isEmpty()) {
            throw syntax.refuse("No input is given. Name files or directories, or - for standard input.");
        }
        int fromStandardInput = 0;
        for (InputSpec input : inputs) {
            if (input.path().isEmpty()) {
                throw syntax.refuse("An input's path is empty.");
            }
            if (Staging.isStandardInput(input.path()) && ++fromStandardInput > 1) {
                throw syntax.refuse("Standard input can be read only once, but - is given twice.");
            }
        }
    }

    private Map<String, Path> byName(String option, List<String> paths) {
        Map<String, Path> files = new LinkedHashMap<>();
        for (String typed : paths) {
            Path path = Path.of(typed);
            Path earlier = files.put(String.valueOf(path.getFileName()), path);
            if (earlier != null && !earlier.equals(path)) {
                throw syntax.refuse(option + " " + earlier + " and " + typed + " have one name. Rename one of them.");
            }
        }
        return files;
    }
}
