package dev.fanfold.jobs.command;

import java.io.Closeable;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;

/**
 * A process that kills a starter with all that it has started. It holds a pipe from this JVM, so it also does so when
 * the JVM dies in any way.
 */
final class Watchdog implements Closeable {
    private final Process starter;
    private final Process process;

    /** @param groupFile where the starter names its command's group */
    Watchdog(Process starter, Path groupFile) throws IOException {
        this.starter = starter;
        ProcessBuilder builder = new ProcessBuilder(Shells.commandLine(
                Shells.WATCHDOG, "fanfold-watchdog", Long.toString(starter.pid()), groupFile.toString()));
        builder.environment().keySet().removeIf(name -> !name.equals("PATH"));
        process = Shells.start(builder.redirectError(Redirect.DISCARD).redirectOutput(Redirect.DISCARD));
    }

    /** Says that no command is running, so that {@link #close} need kill only the starter. */
    void dismiss() {
        try {
            process.getOutputStream().write('\n');
            process.getOutputStream().flush();
        } catch (IOException ended) {
            // It has swept already.
        }
    }

    /** Returns once they have all been sent SIGKILL. */
    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        Shells.despiteInterrupts(() -> process.waitFor() == 0);
        starter.toHandle().destroyForcibly();
    }
}
