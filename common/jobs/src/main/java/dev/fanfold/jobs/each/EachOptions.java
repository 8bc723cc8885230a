package dev.fanfold.jobs.each;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.JobDraft;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.jobs.command.CommandOptions;
import java.util.regex.Pattern;

/** The description of {@link Each}. */
public final class EachOptions {
    static final Option<String> COMMAND = Option.command(
                    "--command CMD",
                    "A shell command. {} is the file or argument, and what it leaves in {out} joins the output.")
            .required();
    static final Option<String> ARGS = Option.input(
            "--args FILE", "Run it for each line of this file, or of standard input for -, and not for files.");
    static final Option<Pattern> COLSEP = Option.parsed(
            "--colsep SEP",
            EachOptions::separator,
            "Cut each line into {1}, {2} and so on, at a character or a pattern. A tab is \\t.");
    static final Option<Boolean> TAG =
            Option.flag("--tag", "Start each line of the result with its file or argument, and a tab.");
    static final Option<Long> MAX_FAILED = Option.count(
                    "--max-failed N", 0, "Skip and list up to N files or arguments on which the command fails.")
            .orElse(0L)
            .with(Option.Trait.INCIDENTAL);

    private EachOptions() {}

    public static JobDescription describe() {
        return JobDescription.of("each", "Run a command once for each input file, or each line of a list.", Each::new)
                .options(COMMAND, ARGS, COLSEP, TAG, MAX_FAILED, CommandOptions.ARCHIVE)
                .group(CommandOptions.GROUP)
                .sideFiles()
                .skips(new JobDescription.Skips(
                        "failed command",
                        " under --max-failed, which --resume would try again",
                        "commands have failed, and --max-failed allows"))
                .completedBy(EachOptions::checkInputs)
                .completedBy(EachOptions::joinLimits)
                .examples(
                        "--command 'wc -l {}' logs",
                        "--command 'gzip < {} > {out}/{rel}.gz' logs -o packed --resume",
                        "--args urls.txt --command 'curl -sS {}' --threads 20")
                .build();
    }

    /** It is matched against strings of one character for each byte. */
    private static Pattern separator(String text) {
        String bytes = new String(text.getBytes(UTF_8), ISO_8859_1);
        Pattern pattern = Pattern.compile(bytes, text.codePointCount(0, text.length()) == 1 ? Pattern.LITERAL : 0);
        if (pattern.matcher("").matches()) {
            throw new IllegalArgumentException("A separator cannot be empty.");
        }
        return pattern;
    }

    private static void checkInputs(JobDraft draft) {
        int lists = draft.arguments().all(ARGS).size();
        if (lists > 1 || (lists == 1 && !draft.mainInputs().isEmpty())) {
            throw new UsageException("Give input files or one --args list, and not more.");
        }
        if (lists == 0 && draft.arguments().has(COLSEP)) {
            throw new UsageException("--colsep cuts the lines of --args, so it needs that.");
        }
    }

    /** A file on which the command fails is a bad record, so the two limits are one. */
    private static void joinLimits(JobDraft draft) {
        if (draft.maxBadRecords() == 0) {
            draft.setMaxBadRecords(draft.arguments().get(MAX_FAILED));
        }
        draft.set(MAX_FAILED, Long.toString(draft.maxBadRecords()));
    }
}
