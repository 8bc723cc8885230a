package dev.fanfold.jobs.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fanfold.api.unstable.Resident;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.channels.GatheringByteChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The shell that starts commands, one after another. Its script describes the requests. Closing it kills whatever they
 * have left.
 */
final class Starter implements Resident {

    private final Reports reports = new Reports();
    private final ExecutorService threads = Executors.newCachedThreadPool(pump -> {
        Thread thread = new Thread(pump, "fanfold-pipe");
        thread.setDaemon(true);
        return thread;
    });
    final StarterShell shell;
    private final Process process;
    private final Watchdog watchdog;
    private final RandomAccessFile request;
    private final Pipes pipes;
    private final StringBuilder pending = new StringBuilder();
    private String entered = "";
    private Set<String> exported = Set.of();
    private int inputTurn;
    private int outputTurn;
    private volatile boolean idle = true;
    private volatile boolean closed;

    /** A command's standard input and output. */
    record Line(GatheringByteChannel input, InputStream output) {}

    Starter(StarterShell shell, Map<String, String> userVariables, Path directory)
            throws IOException, InterruptedException {
        this.shell = shell;
        ProcessBuilder builder = new ProcessBuilder(Shells.starter(shell, directory, reports.mark));
        ChildEnvironment.prepare(builder.environment(), userVariables);
        process = Shells.start(builder.directory(directory.toFile()).redirectOutput(ProcessBuilder.Redirect.DISCARD));
        try {
            threads.execute(() -> reports.read(process.getErrorStream()));
            if (reports.await().status() != 0) {
                throw new IOException(
                        "mkfifo cannot make pipes in " + directory + ". The scratch directory must allow them.");
            }
            pipes = new Pipes(directory);
            request = new RandomAccessFile(directory.resolve("request").toFile(), "rw");
            watchdog = new Watchdog(process, directory.resolve("group"));
            // Later, the id of a shell that has died could be that of another process.
            var unused = process.onExit().thenRun(() -> IOUtils.closeQuietly(watchdog));
        } catch (IOException | InterruptedException | RuntimeException e) {
            process.destroyForcibly();
            threads.shutdown();
            throw e;
        }
    }

    /** Has the shell itself run some code before the next command, unless that was the last that it ran. */
    void enter(String code) {
        if (!code.equals(entered)) {
            pending.append(code);
            entered = code;
        }
    }

    /** Sets variables for the next command, in place of those of the last. */
    void export(Map<String, String> variables) {
        for (String name : exported) {
            if (!variables.containsKey(name)) {
                pending.append("unset ").append(name).append("; ");
            }
        }
        pending.append(shell.export(variables));
        exported = variables.keySet();
    }

    /**
     * Runs a command's {@linkplain Command#launch code} to its end, and returns its exit status. However this ends, no process of its group is left.
     * The reader runs on the calling thread.
     */
    int run(
            String code,
            Feed.@Nullable Writer writer,
            Commands.Reader reader,
            Consumer<String> stderr,
            IntPredicate succeeds)
            throws IOException, InterruptedException {
        int input = inputTurn;
        InputStream output = pipes.output(outputTurn);
        Pump pump = writer == null ? null : new Pump(pipes, input, writer, this);
        boolean clean = false;
        try {
            reports.listen(stderr);
            send(code, pump != null);
            if (pump != null) {
                pump.start(threads);
            }

            reader.readFrom(output);
            Reports.Ending ending = reports.await();
            // What the command has left behind may hold its standard input, unread.
            if (ending.leftProcesses() || output.read() >= 0) {
                close();
            }
            if (pump != null && succeeds.test(ending.status())) {
                pump.finish();
                clean = !pipes.isInputHeld(input);
            } else if (pump != null) {
                pump.throwIfFailed();
            } else {
                clean = true;
            }
            return ending.status();
        } catch (IOException | RuntimeException e) {
            if (pump != null) {
                pump.throwIfFailed();
            }
            throw e;
        } finally {
            if (clean) {
                rest();
            } else {
                abort(pump);
            }
        }
    }

    /** Starts the only command that this shell will run, and leaves the talking to the caller. */
    Line open(String code) throws IOException {
        Line line = new Line(pipes.openInput(inputTurn).getChannel(), pipes.output(outputTurn));
        send(code, true);
        return line;
    }

    Reports reports() {
        return reports;
    }

    private void send(String code, boolean hasInput) throws IOException {
        idle = false;
        outputTurn = 1 - outputTurn;
        pending.append(code)
                .append(hasInput ? " <&4" : " < /dev/null")
                .append(" >&5 2>&6 4<&- 5>&- 6>&-")
                .append(shell == StarterShell.BASH ? " & " : "; ")
                .append("fanfold_await ")
                .append(outputTurn);
        if (hasInput) {
            inputTurn = 1 - inputTurn;
            pending.append(' ').append(inputTurn);
        }
        if (shell == StarterShell.BASH) {
            request.seek(0);
            request.write(pending.append('\n').toString().getBytes(ISO_8859_1));
            pending.setLength(0);
        }
        tell();
    }

    private void tell() throws IOException {
        process.getOutputStream().write(pending.append('\n').toString().getBytes(ISO_8859_1));
        process.getOutputStream().flush();
        pending.setLength(0);
    }

    /** Only bash can tell that a command has left nothing. Dash sweeps when it is next told anything. */
    private void rest() {
        if (shell == StarterShell.BASH) {
            idle = true;
        } else {
            pending.append("fanfold_sweep; ");
        }
    }

    /** Has the shell do now what could wait for a next command. */
    void flush() throws IOException {
        if (isFit() && !pending.isEmpty()) {
            tell();
        }
    }

    private void abort(@Nullable Pump pump) throws IOException {
        try (pump) {
            reports.listen(null);
            close();
        }
    }

    @Override
    public boolean isFit() {
        return !closed && process.isAlive();
    }

    @Override
    public synchronized void close() throws IOException {
        if (!closed) {
            closed = true;
            threads.shutdown();
            if (idle) {
                watchdog.dismiss();
            }
            IOUtils.close(watchdog, pipes, request, process.getOutputStream());
        }
    }
}
