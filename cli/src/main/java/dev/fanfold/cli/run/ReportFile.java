package dev.fanfold.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.report.Reporter;
import dev.fanfold.page.JobReport;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.runtime.JobHistory;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.listing.Glob;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The file of {@code --report}. It replaces only an empty file or an earlier report, and only once the job has ended. */
final class ReportFile {
    private final Shell shell;
    private final String typed;
    private final Path file;
    private final Reporter reporter;

    ReportFile(Shell shell, String typed, Reporter reporter) {
        this.shell = shell;
        this.typed = typed;
        this.file = shell.resolve(typed);
        this.reporter = reporter;
    }

    /** Refuses a place that cannot be written or that the job has another use for. It leaves the place as it is. */
    void check(JobRequest request, @Nullable String joblog) {
        try {
            if (typed.equals("-")
                    || typed.startsWith("s3://")
                    || typed.endsWith("/")
                    || (Files.exists(file, LinkOption.NOFOLLOW_LINKS) && !Files.isRegularFile(file))) {
                throw refusal("it is not a regular file on this machine");
            }
            OutputSpec output = request.output();
            if (output != null
                    && Locations.isFile(output.directory())
                    && liesIn(Locations.toPath(output.directory()))) {
                throw refusal("it lies in the job's output");
            }
            if (joblog != null && liesIn(shell.resolve(joblog))) {
                throw refusal("it is also the --joblog");
            }
            if (Files.exists(file)) {
                checkReplaceable(request);
            } else {
                Files.delete(Files.createFile(file));
            }
        } catch (IOException e) {
            throw refusal(LocalFiles.reason(e));
        }
    }

    private void checkReplaceable(JobRequest request) throws IOException {
        if (isReadBy(request)) {
            throw refusal("the job reads it");
        }
        try (InputStream content = Files.newInputStream(file)) {
            if (Files.size(file) > 0 && !JobReport.isOne(content)) {
                throw refusal("it exists, and is not an earlier report");
            }
        }
        Files.newOutputStream(file, StandardOpenOption.WRITE).close();
    }

    private boolean isReadBy(JobRequest request) throws IOException {
        for (InputSpec input : request.inputs()) {
            String path = Staging.isStandardInput(input.path()) ? "/dev/stdin" : input.path();
            if (liesIn(shell.resolve(path)) || matches(path)) {
                return true;
            }
        }
        for (Path shipped : request.files().values()) {
            if (liesIn(shell.workingDirectory().resolve(shipped))) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether a path is a glob that matches the file, or a directory above it. */
    private boolean matches(String path) throws IOException {
        int prefix = Glob.literalPrefixLength(path);
        if (prefix < 0 || !liesIn(shell.resolve(path.substring(0, prefix)))) {
            return false;
        }
        Glob glob = Glob.parse(path, prefix);
        for (Path name : real(shell.resolve(path.substring(0, prefix))).relativize(real(file))) {
            glob = glob.after(name.toString(), false, true);
            if (glob.matches(true)) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether the file is at a place or below it, under any name. */
    private boolean liesIn(Path place) throws IOException {
        boolean bothAreFiles = Files.exists(file) && Files.exists(place) && !Files.isDirectory(place);
        return bothAreFiles ? Files.isSameFile(file, place) : real(file).startsWith(real(place));
    }

    /** Follows the links in as much of a path as exists. */
    private static Path real(Path path) throws IOException {
        Path parent = path.getParent();
        return parent == null || Files.exists(path)
                ? path.toRealPath()
                : real(parent).resolve(path.getFileName()).normalize();
    }

    private CommandException refusal(String reason) {
        return CommandException.usage("Cannot write --report " + typed + ": " + reason + ". Name another file.");
    }

    /** A report that cannot be written after all is told of, and costs the job nothing. */
    void write(JobHistory history) {
        try {
            Files.write(file, JobReport.of(history, Instant.now()).getBytes(UTF_8));
        } catch (IOException e) {
            giveUp(LocalFiles.reason(e) + ".");
        }
    }

    void giveUp(String reason) {
        reporter.passOn("Cannot write --report " + typed + ": " + reason);
    }
}
