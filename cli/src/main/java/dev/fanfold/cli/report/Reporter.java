package dev.fanfold.cli.report;

import dev.fanfold.cli.command.Printable;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.scheduler.status.JobStatus;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Tells of a running job on standard error: a progress bar on a terminal, and notices above it. Thread-safe. */
public final class Reporter implements AutoCloseable {
    /** A job that is over sooner needs no bar, and does not pay for loading one. */
    private static final Duration BAR_DELAY = Duration.ofMillis(600);

    private final Shell shell;
    private final @Nullable String title;
    private final boolean silent;
    private final long startNanos = System.nanoTime();
    private boolean wantsBar;
    private final Subjects subjects = new Subjects();
    private @Nullable JobBar bar;

    /** A title stands in for the job's name. */
    public Reporter(Shell shell, @Nullable String title, boolean silent) {
        this.title = title;
        this.shell = shell;
        this.silent = silent;
        this.wantsBar = shell.terminal() && !silent;
    }

    public synchronized void progress(JobStatus job) {
        if (job.state().ended()) {
            close();
        }
        if (!wantsBar || System.nanoTime() - startNanos < BAR_DELAY.toNanos()) {
            return;
        }
        if (bar == null) {
            bar = new JobBar(title == null ? job.job().substring(job.job().lastIndexOf('.') + 1) : title, shell.err());
        }
        bar.update(job, subjects.count(job.inputFiles()));
    }

    public void notice(String message) {
        if (!silent) {
            passOn(message);
        }
    }

    /** Shows a line even to a user who has asked for quiet. */
    public synchronized void passOn(String line) {
        if (bar != null) {
            bar.printAbove(Printable.lines(line));
        } else {
            shell.err().println(Printable.lines(line));
        }
    }

    Subjects subjects() {
        return subjects;
    }

    /** Clears the bar's line for a result that may go to the same terminal. */
    public synchronized void makeWay() {
        if (bar != null) {
            bar.clear();
        }
    }

    /** Takes the bar off the screen for good. Notices still work. */
    @Override
    public synchronized void close() {
        wantsBar = false;
        if (bar != null) {
            bar.close();
            bar = null;
        }
    }
}
