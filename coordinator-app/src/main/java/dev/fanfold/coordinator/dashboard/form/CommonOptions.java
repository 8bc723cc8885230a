package dev.fanfold.coordinator.dashboard.form;

import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.api.unstable.describe.Parsers;
import dev.fanfold.coordinator.job.JobRequest;
import dev.fanfold.protocol.OutputSpec.Compression;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.runtime.Values;
import dev.fanfold.runtime.coordinator.Coordinator;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the form asks of every job. The names are those of the command line, since messages use them. */
final class CommonOptions {
    static final Option<String> INPUTS = Option.path(
                    "--inputs PATH",
                    "Files, directories or globs by their full paths as the workers see them, or s3:// URIs.")
            .repeated();
    static final Option<String> DIRECTORY =
            Option.path("--working-directory DIR", "What relative paths start from. Without it, all must be full.");
    static final Option<Boolean> HIDDEN = Option.flag("--hidden", "In directories, also read what starts with a dot.");
    static final Option<Boolean> FOLLOW_LINKS = Option.flag("--follow-links", "In directories, follow symbolic links.");
    static final Option<String> ENCODING = Option.parsed(
                    "--encoding NAME",
                    text -> Values.encoding(text.strip()),
                    "Of the input. One from Excel is often in windows-1252. The result is in UTF-8.")
            .orElse(ReadOptions.DEFAULT.encoding());
    static final Option<Long> MAX_BAD_RECORDS = Option.count(
                    "--max-bad-records N", 0, "Skip and list up to N bad records.")
            .orElse(ReadOptions.DEFAULT.maxBadRecords());
    static final Option<Boolean> SKIP_DAMAGED =
            Option.flag("--skip-damaged", "Skip and list damaged compressed files and archives, whole.");
    static final Option<Long> MAX_RECORD_SIZE = Option.parsed(
            "--max-record-size SIZE", Values.size(1, ReadOptions.MAX_RECORD_BYTES), "The longest line or row (64m).");

    static final Option<String> OUTPUT =
            Option.path("-o --output DIR", "Without one, the result is kept for a while, to preview and download.");
    static final Option<String> NAME = Option.parsed(
            "--name NAME", CommonOptions::name, "A label to find the job by. It stands for one job unless that fails.");
    static final Option<Boolean> OVERWRITE = Option.flag("--overwrite", "Replace an earlier job's output there.");
    static final Option<Boolean> ALLOW_EMPTY =
            Option.flag("--allow-empty", "Let an empty result replace an earlier output.");
    static final Option<Compression> COMPRESS = Option.choice(
                    "--compress FORMAT", Compression.values(), "How the parts are compressed.")
            .orElse(Compression.NONE);
    static final Option<Long> PART_SIZE = Option.parsed(
            "--part-size SIZE", Values.size(1, Long.MAX_VALUE), "Cut the parts to about this many bytes, as in 128m.");

    static final Option<Long> REDUCERS =
            between("--reducers N", 1, Parallelism.MAX_REDUCERS, "Reduce tasks, and so parts (chosen).");
    static final Option<Long> SPLIT_SIZE = Option.parsed(
            "--split-size SIZE",
            Values.size(1, Long.MAX_VALUE),
            "Bytes of input for one map task, as in 64m (chosen).");
    static final Option<Boolean> NO_SPLIT = Option.flag("--no-split", "Never divide a file between tasks.");
    static final Option<Long> ATTEMPTS = between(
                    "--attempts N", 1, JobRequest.Scheduling.MAX_ATTEMPTS, "Tries for a task whose code fails.")
            .orElse((long) Policy.DEFAULT.attempts());
    static final Option<Duration> TASK_TIMEOUT = Option.parsed(
            "--task-timeout DURATION",
            text -> text.equals("0s") ? Duration.ZERO : Values.duration(text.strip()),
            "Stop an attempt that neither reads nor emits for this long (10m; commands: never).");
    static final Option<Long> PRIORITY = between(
                    "--priority N", Integer.MIN_VALUE, Integer.MAX_VALUE, "Higher goes first.")
            .orElse((long) Policy.DEFAULT.priority());
    static final Option<Boolean> BACKUPS =
            Option.flag("--backups", "Race a second attempt against a slow one, even for commands.");
    static final Option<Boolean> NO_BACKUPS = Option.flag("--no-backups", "Never do that.");
    static final Option<Boolean> RESUME =
            Option.flag("--resume", "Do only the work that earlier runs of this job have not finished.");
    static final Option<Boolean> KEEP_FINISHED =
            Option.flag("--keep-finished", "Resume even though the code or a side file has changed.");

    static final Section INPUT = Section.of("Input", INPUTS);
    static final Section RESULT =
            new Section("Result", List.of(Field.of(OUTPUT, "Output directory"), Field.of(NAME), Field.of(OVERWRITE)));
    static final List<Section> FOLDED = List.of(
            Section.of(
                    "Reading files",
                    ENCODING,
                    MAX_BAD_RECORDS,
                    MAX_RECORD_SIZE,
                    DIRECTORY,
                    HIDDEN,
                    FOLLOW_LINKS,
                    SKIP_DAMAGED),
            Section.of("Writing the output directory", COMPRESS, PART_SIZE, ALLOW_EMPTY),
            Section.of(
                    "Tasks",
                    REDUCERS,
                    SPLIT_SIZE,
                    ATTEMPTS,
                    TASK_TIMEOUT,
                    PRIORITY,
                    NO_SPLIT,
                    BACKUPS,
                    NO_BACKUPS,
                    RESUME,
                    KEEP_FINISHED));

    private CommonOptions() {}

    static JobRequest.Read read(Arguments given) {
        return new JobRequest.Read(
                given.get(HIDDEN),
                given.get(FOLLOW_LINKS),
                given.get(ENCODING),
                given.get(MAX_BAD_RECORDS),
                narrow(given.find(MAX_RECORD_SIZE)),
                given.get(SKIP_DAMAGED));
    }

    static JobRequest.@Nullable Output output(Arguments given) {
        if (given.has(OUTPUT)) {
            return new JobRequest.Output(
                    given.get(OUTPUT),
                    given.get(OVERWRITE),
                    given.get(ALLOW_EMPTY),
                    given.get(COMPRESS),
                    given.find(PART_SIZE));
        }
        for (Option<?> option : List.of(OVERWRITE, ALLOW_EMPTY, COMPRESS, PART_SIZE)) {
            if (given.has(option)) {
                throw new UsageException(option + " needs " + OUTPUT + ".");
            }
        }
        return null;
    }

    static JobRequest.Tasks tasks(Arguments given) {
        return new JobRequest.Tasks(narrow(given.find(REDUCERS)), given.find(SPLIT_SIZE), given.get(NO_SPLIT));
    }

    static JobRequest.Scheduling scheduling(Arguments given) {
        given.refuseBoth(BACKUPS, NO_BACKUPS);
        return new JobRequest.Scheduling(
                narrow(given.get(ATTEMPTS)),
                given.find(TASK_TIMEOUT),
                (given.has(BACKUPS) || given.has(NO_BACKUPS)) ? given.get(BACKUPS) : null,
                narrow(given.get(PRIORITY)),
                given.has(KEEP_FINISHED)
                        ? Policy.Resume.ANY_FILES
                        : given.has(RESUME) ? Policy.Resume.SAME_FILES : null);
    }

    private static Option<Long> between(String declaration, long min, long max, String help) {
        return Option.parsed(declaration, text -> Parsers.wholeNumber(text, min, max), help);
    }

    private static @Nullable Integer narrow(@Nullable Long number) {
        return number == null ? null : Math.toIntExact(number);
    }

    private static String name(String text) {
        if (text.strip().length() > Coordinator.MAX_NAME_CHARS) {
            throw new IllegalArgumentException(
                    "It is over the limit of " + Coordinator.MAX_NAME_CHARS + " characters.");
        }
        return text.strip();
    }
}
