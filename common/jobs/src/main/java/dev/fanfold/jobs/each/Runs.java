package dev.fanfold.jobs.each;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.fanfold.api.AttemptFailedException;
import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Emitter;
import dev.fanfold.api.InputFile;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.WorkUnits;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.jobs.command.Commands;
import dev.fanfold.jobs.command.Feed;
import dev.fanfold.jobs.command.ShellCommand;
import dev.fanfold.jobs.each.Placeholder.Part;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs the command for one task's subjects, each as a unit whose result is kept. */
final class Runs {
    /** After any of these, an added word might be a command of its own. */
    private static final Pattern SHELL_SYNTAX = Pattern.compile("[;&|<>()`#\\n]");

    private final Plan plan;
    private final ShellCommand command;
    private final Template template;
    private final Commands commands;
    private final WorkUnits units;
    private final boolean tags;
    private final long maxFailed;
    private final byte[] buffer = new byte[64 << 10];
    private Commands.@Nullable Failure failure;
    private long failed;

    Runs(Plan plan) {
        Arguments arguments = Arguments.of(plan);
        this.plan = plan;
        String text = arguments.get(EachOptions.COMMAND);
        boolean columns = arguments.has(EachOptions.COLSEP);
        Template typed = Template.of(text, columns);
        boolean lacksArgument = Hooks.of(plan).hasInput(EachOptions.ARGS.name())
                && typed.placeholders().stream().allMatch(placeholder -> placeholder.part() == Part.OUT);
        if (lacksArgument && (columns || SHELL_SYNTAX.matcher(text.strip()).find())) {
            throw new UsageException(
                    columns
                            ? "With --colsep, name the columns in the command, as in 'cp {1} {2}'."
                            : "Write {} where the argument belongs. It is added only to a command that is one program and its options.");
        }
        template = lacksArgument ? Template.of(text.stripTrailing() + " {}", columns) : typed;
        command = ShellCommand.of(arguments, EachOptions.COMMAND, template.code());
        commands = new Commands(plan);
        units = Hooks.of(plan).units();
        tags = arguments.get(EachOptions.TAG);
        maxFailed = arguments.get(EachOptions.MAX_FAILED);
    }

    void run(Subject subject, Emitter<Text> out) throws IOException, InterruptedException {
        // Asked for first, so that a job without -o is refused before any command runs.
        Path output = template.has(Part.OUT) ? plan.task().outputDirectory() : null;
        Path written = output == null ? null : Files.createTempDirectory(commands.scratch(), "out");
        String details = subject.identity()
                + (template.has(Part.NUMBER) ? "\n" + subject.number() : "")
                + (template.has(Part.RELATIVE) ? "\n" + subject.relativePath() : "");
        if (!units.once(
                subject.file(), Subject.textOf(details), written, out, printed -> attempt(subject, written, printed))) {
            fail(subject, requireNonNull(failure));
        } else if (output != null && written != null) {
            Results.move(written, output, subject.name().toString());
        }
    }

    private boolean attempt(Subject subject, @Nullable Path written, Emitter<Text> out)
            throws IOException, InterruptedException {
        List<Text> values = new ArrayList<>();
        for (Placeholder placeholder : template.placeholders()) {
            String value = valueOf(placeholder, subject, written);
            if (value == null || template.mightRun(value)) {
                String cause = value == null
                        ? "it has no column " + placeholder.column()
                        : "bash could take it for a subscript, and run the command in it";
                failure = new Commands.Failure(
                        "The command was not run on " + subject.name() + ": " + cause + ".", cause);
                return false;
            }
            values.add(Subject.textOf(value));
        }
        if (written != null && template.has(Part.RELATIVE)) {
            Files.createDirectories(folderOf(subject.relativePath(), written));
        }
        Feed feed = subject.feed(template.namesPath());
        InputFile file = subject.file();
        StandIn standIn = file != null && template.namesPath() ? StandIn.of(file) : null;
        failure = commands.tryRun(
                        command.bind(values),
                        feed,
                        stdout -> emit(standIn == null ? stdout : standIn.withOwnPaths(stdout), subject, out))
                .orElse(null);
        String lost = failure == null && standIn != null ? standIn.lostChange() : null;
        if (lost != null) {
            failure = new Commands.Failure(
                    "On another machine, the command " + lost + " " + subject.name()
                            + ", which would be lost. Write to {out}, as in {out}/{rel}.png.",
                    "it " + lost);
        }
        return failure == null;
    }

    private static @Nullable String valueOf(Placeholder placeholder, Subject subject, @Nullable Path written)
            throws IOException {
        return switch (placeholder.part()) {
            case OUT -> Subject.bytesOf(requireNonNull(written));
            case NUMBER -> Long.toString(subject.number());
            case RELATIVE -> subject.relativePath();
            default -> {
                String value = subject.value(placeholder.column());
                yield value == null ? null : placeholder.cut(value);
            }
        };
    }

    private static Path folderOf(String relativePath, Path below) {
        String folder = relativePath.substring(0, relativePath.lastIndexOf('/') + 1);
        return Path.of(URI.create(below.toUri()
                + URLEncoder.encode(folder, ISO_8859_1).replace("+", "%20").replace("%2F", "/")));
    }

    private void fail(Subject subject, Commands.Failure cause) {
        if (maxFailed == 0) {
            throw new AttemptFailedException(cause.message() + "\nTo go on past such failures, add --max-failed N.");
        }
        if (++failed > maxFailed) {
            throw new BadInputException(cause.message() + "\nThe command has failed on more files than the " + maxFailed
                    + " that --max-failed allows.");
        }
        plan.task().reject(subject.file() == null ? subject.name() + ": " + cause.summary() : cause.summary());
    }

    private void emit(InputStream printed, Subject subject, Emitter<Text> out) throws IOException {
        Text block = new Text();
        TextBuilder tagged = new TextBuilder();
        boolean inLine = false;
        for (int count; (count = printed.read(buffer)) >= 0; ) {
            block.set(buffer, 0, count);
            if (!tags) {
                out.emit(block);
            }
            for (int from = 0, end; tags && from < count; from = end) {
                tagged.clear();
                if (!inLine) {
                    tagged.append(subject.name()).appendByte('\t');
                }
                int lineEnd = block.indexOf((byte) '\n', from);
                inLine = lineEnd < 0;
                end = inLine ? count : lineEnd + 1;
                out.emit(tagged.append(buffer, from, end - from).text());
            }
        }
        if (inLine) {
            out.emit(Text.of("\n"));
        }
    }
}
