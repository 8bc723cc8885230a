package dev.fanfold.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.cli.command.Printable;
import dev.fanfold.runtime.JobTimes;
import dev.fanfold.runtime.Units;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.StageStatus;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.ProcessBuilder.Redirect;
import java.time.Instant;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** One job's progress bar, on the last line of a terminal. */
final class JobBar implements AutoCloseable {
    private static final String CLEAR_LINE = "\r\033[K";
    private static final int USUAL_COLUMNS = 80;
    private static final int MAX_COLUMNS = 100;

    private final PrintStream terminal;
    private final ProgressBar bar;
    private boolean closed;

    JobBar(String title, PrintStream terminal) {
        this.terminal = terminal;
        this.bar = ProgressBar.builder()
                .setTaskName(Printable.line(title))
                .setInitialMax(100)
                .setStyle(ProgressBarStyle.UNICODE_BLOCK)
                .setUpdateIntervalMillis(200)
                .continuousUpdate()
                .hideEta()
                .setConsumer(new DelegatingProgressBarConsumer(this::draw, Math.min(columns(), MAX_COLUMNS) - 1))
                .build();
    }

    /** A job that counts its finished files or arguments shows those. */
    void update(JobStatus job, Subjects.@Nullable Count count) {
        double progress = count == null ? job.progress() : (double) count.done() / (double) count.total();
        String activity = count == null
                ? activity(job)
                : Units.number(count.done()) + "/" + Units.count(count.total(), count.noun());
        bar.stepTo((long) (progress * 100))
                .setExtraMessage(Printable.line(activity) + Summary.left(JobTimes.of(job, progress, Instant.now())));
    }

    synchronized void printAbove(String message) {
        terminal.println(CLEAR_LINE + message);
    }

    synchronized void clear() {
        terminal.print(CLEAR_LINE);
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            terminal.print(CLEAR_LINE);
        }
        bar.close();
    }

    private synchronized void draw(String line) {
        if (!closed) {
            terminal.print("\r" + line + "\033[K");
        }
    }

    private static String activity(JobStatus job) {
        for (StageStatus stage : job.stages()) {
            if (job.state() == JobState.RUNNING && stage.completed() < stage.tasks()) {
                return stage.name() + " " + stage.completed() + "/" + stage.tasks();
            }
        }
        return Summary.state(job);
    }

    /** Asks the controlling terminal, since the library asks standard output, which may well be a pipe. */
    private static int columns() {
        try {
            Process stty = new ProcessBuilder("stty", "size")
                    .redirectInput(new File("/dev/tty"))
                    .redirectError(Redirect.DISCARD)
                    .start();
            String rowsAndColumns = new String(stty.getInputStream().readAllBytes(), UTF_8).strip();
            int columns = Integer.parseInt(rowsAndColumns.substring(rowsAndColumns.indexOf(' ') + 1));
            return columns > 0 ? columns : USUAL_COLUMNS;
        } catch (IOException | NumberFormatException e) {
            return USUAL_COLUMNS;
        }
    }
}
