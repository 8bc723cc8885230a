package dev.fanfold.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanfold.api.unstable.Onlooker;
import dev.fanfold.cli.command.CommandException;
import dev.fanfold.storage.LocalFiles;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Shows what a local run's commands say, counts its files or arguments, and writes {@code --joblog}. */
public final class CommandReports implements Onlooker, Closeable {
    private static final String HEADER = "start\tseconds\tstatus\targument\n";

    private final Reporter reporter;
    private final boolean showsErrors;
    private final @Nullable OutputStream log;
    private @Nullable IOException logFailure;

    /** A log that {@code continues} is added to, and any other is started afresh. */
    public CommandReports(Reporter reporter, boolean showsErrors, @Nullable Path logFile, boolean continues) {
        this.reporter = reporter;
        this.showsErrors = showsErrors;
        try {
            // Unlike a channel, this stream is not closed when a task that writes to it is interrupted.
            log = logFile == null ? null : new FileOutputStream(logFile.toFile(), continues);
            if (logFile != null && Files.size(logFile) == 0) {
                write(HEADER);
            }
        } catch (IOException e) {
            throw CommandException.usage("Cannot write --joblog " + LocalFiles.reason(e) + ".");
        }
    }

    @Override
    public void commandSaid(String line) {
        if (showsErrors) {
            reporter.passOn(line);
        }
    }

    @Override
    public void commandEnded(String subject, int status, long startMillis, long runMillis) {
        if (log != null) {
            String argument = subject.replace("\\", "\\\\")
                    .replace("\t", "\\t")
                    .replace("\n", "\\n")
                    .replace("\r", "\\r");
            write(Instant.ofEpochMilli(startMillis) + "\t" + BigDecimal.valueOf(runMillis, 3) + "\t" + status + "\t"
                    + argument + "\n");
        }
    }

    @Override
    public void argumentsCounted(long count) {
        reporter.subjects().expectArguments(count);
    }

    @Override
    public void subjectDone(long number) {
        reporter.subjects().done(number);
    }

    private synchronized void write(String line) {
        try {
            requireNonNull(log).write(line.getBytes(UTF_8));
        } catch (IOException e) {
            logFailure = e;
        }
    }

    /** A log that could not be written is told of, and costs the job nothing. */
    @Override
    public synchronized void close() throws IOException {
        if (log != null) {
            log.close();
        }
        if (logFailure != null) {
            reporter.passOn("Lines are missing from --joblog: " + LocalFiles.reason(logFailure) + ".");
        }
    }
}
