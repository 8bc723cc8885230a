package dev.fanfold.cli.run;

import dev.fanfold.api.unstable.describe.Parsers;
import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.OutputSpec.Compression;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.runtime.JobArguments;
import dev.fanfold.runtime.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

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

    final Option<String> declareSideFiles(String what) {
        return syntax.repeated(
                "--file PATH", Parsers::path, "A " + what + " that every task gets under its name. Repeatable.");
    }

    final Option<Map.Entry<String, String>> declareNamedInputs() {
        return syntax.repeated(
                "--input NAME=PATH", Values::assignment, "An input that it asks for by name. Repeatable.");
    }

    static List<InputSpec> namedInputs(Option<Map.Entry<String, String>> option) {
        List<InputSpec> inputs = new ArrayList<>();
        for (Map.Entry<String, String> input : option.all()) {
            inputs.add(new InputSpec(input.getKey(), input.getValue(), null));
        }
        return inputs;
    }

    final void requireJobFile(String typed) {
        Path file = shell.resolve(typed);
        if (!Files.exists(file)) {
            throw CommandException.usage(
                    "The job " + typed + " does not exist. 'fanfold new " + typed + "' writes one to start from.");
        }
        if (!Files.isRegularFile(file)) {
            throw CommandException.usage("The job " + typed + " is not a regular file.");
        }
    }

    final JobRequest request(
            String job,
            JobArguments arguments,
            Map<String, Path> jars,
            Map<String, Path> files,
            List<String> archives) {
        checkInputs(arguments.inputs());
        return new JobRequest(
                job,
                options.name(),
                arguments.params(),
                arguments.inputs(),
                jars,
                files,
                archives,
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

    final Map<String, Path> byName(String option, List<String> paths) throws IOException {
        Map<String, Path> files = new LinkedHashMap<>();
        for (String typed : paths) {
            Path path = Path.of(typed);
            String name = Objects.toString(path.getFileName(), ".");
            if (name.equals(".") || name.equals("..")) {
                throw syntax.refuse(
                        option + " " + typed + " has no name for tasks to see. Give a path that ends in one.");
            }
            Path earlier = files.putIfAbsent(name, path);
            if (earlier != null && !isSameFile(earlier, path)) {
                throw syntax.refuse(option + " " + earlier + " and " + typed + " have one name. Rename one of them.");
            }
        }
        return files;
    }

    private boolean isSameFile(Path typed, Path otherTyped) throws IOException {
        Path one = shell.workingDirectory().resolve(typed);
        Path other = shell.workingDirectory().resolve(otherTyped);
        return one.equals(other) || (Files.exists(one) && Files.exists(other) && Files.isSameFile(one, other));
    }
}
