package dev.fanfold.cli.run;

import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.source.PythonModules;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code fanfold run words.py}: the built-in job that runs Python, with a script and the modules that it imports. */
final class RunScriptCommand extends RunBuiltInCommand {

    private static final String INTERPRETER = "python";

    private final String script;
    private final Option<Map.Entry<String, String>> namedInputs;

    RunScriptCommand(Shell shell, JobDescription job, String script) {
        super(shell, job, script, List.of(JobSpec.SCRIPT));
        this.script = script;
        syntax.startSection("Named inputs");
        namedInputs = declareNamedInputs();
        syntax.examples("run " + script + " books", "run " + script + " --param top=10 --file model books -o out");
    }

    @Override
    String title() {
        return String.valueOf(Path.of(script).getFileName());
    }

    @Override
    JobRequest request(Map<String, List<String>> params, List<InputSpec> inputs, List<String> files)
            throws IOException {
        requireJobFile(script);
        params.put(JobSpec.SCRIPT, List.of(title()));
        params.computeIfPresent(
                INTERPRETER,
                (name, programs) -> programs.stream().map(this::locate).toList());
        inputs.addAll(namedInputs(namedInputs));
        List<String> shipped = new ArrayList<>(List.of(script));
        for (Path module : PythonModules.importedBy(shell.resolve(script))) {
            shipped.add(module.toString());
        }
        shipped.addAll(files);
        return super.request(params, inputs, shipped);
    }

    /** Tasks start in another directory. Links stay, since a virtual environment's interpreter is one. */
    private String locate(String program) {
        return program.contains("/") ? shell.resolve(program).toString() : program;
    }
}
