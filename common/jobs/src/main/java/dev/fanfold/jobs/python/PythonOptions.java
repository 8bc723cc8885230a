package dev.fanfold.jobs.python;

import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.jobs.command.CommandOptions;
import dev.fanfold.jobs.rows.ReadingOptions;
import dev.fanfold.jobs.rows.RowOptions;
import dev.fanfold.table.write.OutputFormat;

/** The description of {@link PythonJob}. */
public final class PythonOptions {
    static final Option<String> SCRIPT =
            Option.text("--script NAME", "The side file that is the job.").required();
    static final Option<String> PYTHON = Option.text(
                    "--python PROGRAM", "The interpreter, on each machine that runs tasks.")
            .orElse("python3");
    static final Option<String> PARAM = Option.parsed(
                    "--param K=V", PythonOptions::assignment, "A parameter, for fanfold.param. Repeatable.")
            .repeated();
    static final Option<OutputFormat> OUTPUT_FORMAT = Option.choice(
                    "--output-format FORMAT", OutputFormat.values(), "How dicts are written.")
            .orElse(OutputFormat.JSONL);

    private PythonOptions() {}

    public static JobDescription describe() {
        return JobDescription.of(
                        "python", "Run the mapper and reducer of a Python file, as 'run FILE.py' does.", PythonJob::new)
                .options(
                        SCRIPT,
                        PYTHON,
                        PARAM,
                        CommandOptions.ENV,
                        OUTPUT_FORMAT,
                        RowOptions.PARTITION_BY,
                        RowOptions.GUARD_FORMULAS,
                        CommandOptions.ARCHIVE)
                .group(ReadingOptions.GROUP)
                .sideFiles()
                .examples("--script words.py --file words.py books")
                .build();
    }

    private static String assignment(String text) {
        if (text.indexOf('=') < 1) {
            throw new IllegalArgumentException("Each must be NAME=VALUE.");
        }
        return text;
    }
}
