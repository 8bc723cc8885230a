package dev.fanfold.cli.run;

import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.OutputSpec.Compression;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.runtime.Values;
import dev.fanfold.storage.Locations;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of every job that shape what it reads and writes and how its tasks are cut and scheduled. */
final class JobOptions {

    private final Shell shell;
    private final Syntax syntax;
    private final Option<Boolean> resume;
    private final Option<Boolean> keepFinished;
    private final Option<Boolean> overwrite;
    private final Option<Boolean> allowEmpty;
    private final Option<Compression> compress;
    private final Option<Long> partSize;
    private final Option<Boolean> hidden;
    private final Option<Boolean> followLinks;
    private final Option<String> encoding;
    private final Option<Long> maxBadRecords;
    private final Option<Boolean> skipDamaged;
    private final Option<Long> maxRecordSize;
    private final Option<Integer> reducers;
    private final Option<Long> splitSize;
    private final Option<Boolean> noSplit;
    private final Option<Integer> attempts;
    private final Option<Duration> taskTimeout;
    private final Option<Boolean> backups;
    private final Option<Boolean> noBackups;
    private final Option<Integer> priority;
    private final Option<String> name;

    JobOptions(Shell shell, Syntax syntax) {
        this.shell = shell;
        this.syntax = syntax;
        resume = syntax.flag("--resume", "Do only the work that earlier runs of this command have not finished.");
        keepFinished = syntax.flag("--keep-finished", "Resume even though a --file or --jar has changed.");
        overwrite = syntax.flag("--overwrite", "On success, replace an earlier job's output.");
        allowEmpty = syntax.flag("--allow-empty", "Let an empty result replace it too.");
        compress = syntax.option(
                "--compress FORMAT",
                Values.oneOf(List.of(Compression.GZIP, Compression.ZSTD)),
                "Compress the output's parts with gzip or zstd.");
        partSize = syntax.option(
                "--part-size SIZE", Values.size(1, Long.MAX_VALUE), "Cut the output's parts to about this size.");
        hidden = syntax.flag("--hidden", "In directories, also read what starts with a dot.");
        followLinks = syntax.flag("--follow-links", "In directories, follow symbolic links.");
        encoding = syntax.option("--encoding NAME", Values::encoding, "Of the input; the result is UTF-8 (UTF-8).");
        maxBadRecords = syntax.option("--max-bad-records N", Values.count(), "Skip and list up to N bad records (0).");
        skipDamaged = syntax.flag("--skip-damaged", "Skip and list damaged compressed files and archives, whole.");
        maxRecordSize = syntax.option(
                "--max-record-size SIZE",
                Values.size(1, ReadOptions.MAX_RECORD_BYTES),
                "The longest line or row (64m).");
        reducers = syntax.option(
                "--reducers N", Values.integer(1, Parallelism.MAX_REDUCERS), "Reduce tasks, and so parts (chosen).");
        splitSize =
                syntax.option("--split-size SIZE", Values.size(1, Long.MAX_VALUE), "Input for one map task (chosen).");
        noSplit = syntax.flag("--no-split", "Never divide a file between tasks.");
        attempts = syntax.option("--attempts N", Values.integer(1, 1000), "Tries for a task whose code fails (4).");
        taskTimeout = syntax.option(
                "--task-timeout DURATION",
                Values::duration,
                "Stop an attempt that neither reads nor emits for this long (10m; commands: never).");
        backups = syntax.flag("--backups", "Race a second attempt against a slow one (on; local or commands: off).");
        noBackups = syntax.flag("--no-backups", "Never do that.");
        priority = syntax.option(
                "--priority N", Values.integer(-1_000_000, 1_000_000), "On a cluster, higher goes first (0).");
        name = syntax.option("--name NAME", "A label. On a cluster, it stands for one job unless that fails.");
    }

    @Nullable
    String name() {
        if (name.isGiven() && name.get().isBlank()) {
            throw syntax.refuse("--name is empty.");
        }
        return name.orNull();
    }

    ReadOptions read() {
        ReadOptions usual = ReadOptions.DEFAULT;
        return new ReadOptions(
                hidden.isGiven(),
                followLinks.isGiven(),
                encoding.or(usual.encoding()),
                maxBadRecords.or(usual.maxBadRecords()),
                maxRecordSize.or((long) usual.maxRecordBytes()).intValue(),
                skipDamaged.isGiven());
    }

    /** Returns the output in a directory as it was typed, or null for standard output. */
    @Nullable
    OutputSpec output(@Nullable String directory, Compression usualCompression) {
        if (directory == null) {
            for (Option<?> option : List.of(overwrite, allowEmpty, compress, partSize)) {
                if (option.isGiven()) {
                    throw syntax.refuse(option.name() + " needs an output directory. Add -o DIR.");
                }
            }
            return null;
        }
        URI location = Locations.resolve(shell.workingDirectory().toUri(), directory);
        return new OutputSpec(
                Locations.asDirectory(location),
                overwrite.isGiven(),
                allowEmpty.isGiven(),
                compress.or(usualCompression),
                partSize.orNull());
    }

    Parallelism parallelism(Parallelism usual) {
        return new Parallelism(
                reducers.isGiven() ? reducers.get() : usual.reducers(),
                splitSize.isGiven() ? splitSize.get() : usual.splitBytes(),
                noSplit.isGiven() || usual.noSplit());
    }

    Policy policy(Policy usual) {
        syntax.refuseBoth(backups, noBackups);
        return new Policy(
                attempts.or(usual.attempts()),
                taskTimeout.isGiven() ? taskTimeout.get() : usual.taskTimeout(),
                (backups.isGiven() || noBackups.isGiven()) ? Boolean.valueOf(backups.isGiven()) : usual.backups(),
                priority.or(usual.priority()),
                keepFinished.isGiven() ? Policy.Resume.ANY_FILES : resume.isGiven() ? Policy.Resume.SAME_FILES : null);
    }
}
