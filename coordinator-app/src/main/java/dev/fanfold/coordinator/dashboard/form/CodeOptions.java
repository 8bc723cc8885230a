package dev.fanfold.coordinator.dashboard.form;

import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.coordinator.dashboard.form.Field.Control;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.runtime.Values;
import java.util.Map;

/** What the form asks of a job that runs the user's own code. */
final class CodeOptions {
    static final Field SCRIPT = new Field(
            Option.text(
                    "--" + JobSpec.SCRIPT + " FILE",
                    "The .py file with the mapper and the reducer. Add the modules that it imports to --file."),
            "Python file",
            Control.FILE);
    static final Field SOURCES =
            uploads("--source FILE", "Java files", "The job's .java files, which the coordinator compiles.");
    static final Field JARS =
            uploads("--jar FILE", "Jars", "A jar with the job's class, or with a library that it needs.");
    static final Field SIDE_FILES =
            uploads("--file FILE", "Side files", "Files that every task gets under their names.");

    static final Option<String> CLASS = Option.parsed(
            "--class NAME", String::strip, "The job's class. It may be left out if --source have only one job.");
    static final Option<Map.Entry<String, String>> PARAM = Option.parsed(
                    "--param K=V", Values::assignment, "A parameter of the class.")
            .repeated();
    static final Option<Map.Entry<String, String>> NAMED_INPUT = Option.parsed(
                    "--input NAME=PATH", Values::assignment, "An input that the job asks for by name, as NAME=PATH.")
            .repeated();
    static final Field NAMED_INPUTS = Field.of(NAMED_INPUT, "Named inputs");

    private CodeOptions() {}

    private static Field uploads(String declaration, String label, String help) {
        return new Field(Option.text(declaration, help).repeated(), label, Control.FILES);
    }
}
