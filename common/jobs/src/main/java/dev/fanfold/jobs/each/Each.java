package dev.fanfold.jobs.each;

import dev.fanfold.api.AttemptFailedException;
import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Codec;
import dev.fanfold.api.Emitter;
import dev.fanfold.api.InputFile;
import dev.fanfold.api.Job;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.JobDraft;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.jobs.command.CommandOptions;
import dev.fanfold.jobs.command.Commands;
import dev.fanfold.jobs.command.Feed;
import dev.fanfold.jobs.command.ShellCommand;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs a command once per file. What a failed run printed or wrote is no part of the result. */
public final class Each implements Job {
    private static final Option<String> COMMAND = Option.command(
                    "--command CMD", "A shell command. {} is the file, and what it leaves in {out} joins the output.")
            .required();
    private static final Option<Long> MAX_FAILED = Option.count(
                    "--max-failed N", 0, "Skip and list up to N files on which the command fails.")
            .orElse(0L);

    public static JobDescription describe() {
        return JobDescription.of("each", "Run a command once for each input file.", Each::new)
                .options(COMMAND, MAX_FAILED)
                .group(CommandOptions.GROUP)
                .sideFiles()
                .completedBy(Each::joinLimits)
                .examples("--command 'wc -l {}' logs")
                .build();
    }

    /** A file on which the command fails is a bad record, so the two limits are one. */
    private static void joinLimits(JobDraft draft) {
        if (draft.maxBadRecords() == 0) {
            draft.setMaxBadRecords(draft.arguments().get(MAX_FAILED));
        }
        draft.set(MAX_FAILED, Long.toString(draft.maxBadRecords()));
    }

    @Override
    public void define(Plan plan) {
        plan.storedFiles().map(Codec.TEXT, new Runs(plan)).writeRaw();
    }

    private static final class Runs implements Mapper<InputFile, Emitter<Text>> {
        private final Plan plan;
        private final ShellCommand command;
        private final Template template;
        private final Commands commands;
        private final long maxFailed;
        private final byte[] buffer = new byte[64 << 10];
        private long failed;

        Runs(Plan plan) {
            this.plan = plan;
            command = ShellCommand.of(Arguments.of(plan), COMMAND);
            template = Template.of(command.text());
            commands = new Commands(plan);
            maxFailed = Arguments.of(plan).get(MAX_FAILED);
        }

        @Override
        public void map(InputFile file, Emitter<Text> out) throws IOException, InterruptedException {
            // Asked for first, so that a job without -o is refused before any command runs.
            Path output = template.namesOut() ? plan.task().outputDirectory() : null;
            Path written = output == null ? null : Files.createTempDirectory(commands.scratch(), "out");
            ShellCommand bound = command.bind(template.code(), template.namesFile() ? file.localPath() : null, written);
            Feed feed = Feed.of(file, stdin -> {
                if (!template.namesFile()) {
                    try (InputStream content = file.open()) {
                        content.transferTo(stdin);
                    }
                }
            });
            Optional<Commands.Failure> failure = commands.tryRun(bound, feed, stdout -> emit(stdout, out));
            if (failure.isPresent() && maxFailed > 0) {
                if (++failed > maxFailed) {
                    throw new BadInputException(
                            failure.get().message() + "\nThe command has failed on more files than the " + maxFailed
                                    + " that --max-failed allows.");
                }
                // This also drops what was emitted for the file.
                plan.task().reject(failure.get().summary());
            } else if (failure.isPresent()) {
                throw new AttemptFailedException(failure.get().message());
            } else if (output != null && written != null) {
                moveEntries(written, output, file);
            }
        }

        private void emit(InputStream printed, Emitter<Text> out) throws IOException {
            Text block = new Text();
            for (int count; (count = printed.read(buffer)) >= 0; ) {
                out.emit(block.set(buffer, 0, count));
            }
        }

        private static void moveEntries(Path from, Path to, InputFile file) throws IOException {
            List<Path> entries;
            try (Stream<Path> listing = Files.list(from)) {
                entries = listing.sorted().toList();
            }
            for (Path entry : entries) {
                Path target = to.resolve(entry.getFileName());
                if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS) && !Files.isRegularFile(target)) {
                    moveEntries(entry, Files.createDirectories(target), file);
                } else if (Files.exists(target)) {
                    throw new BadInputException("The command wrote '" + entry.getFileName() + "' to {out} for "
                            + file.name() + " and for an earlier file. Give each file's results a name of their own.");
                } else if (Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS)) {
                    Files.move(entry, target);
                } else {
                    throw new BadInputException("The command left '" + entry.getFileName() + "' in {out} for "
                            + file.name() + ", which is a link or a special file. Only files can join the output.");
                }
            }
            Files.delete(from);
        }
    }
}
