package dev.fanfold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Signals;
import dev.fanfold.cli.command.StandardOutput;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Runs command lines in this process, in a directory that is also the home. */
final class FakeShell implements Signals {
    record Result(int status, String out, String err) {}

    final Map<String, String> environment = new HashMap<>();
    final Path temporary;
    InputStream in = InputStream.nullInputStream();
    boolean terminal;

    /** If set, the system's words for why standard output cannot be written. */
    String outputFailure;

    private final Path directory;
    private final Map<Signal, Runnable> handlers = new ConcurrentHashMap<>();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    FakeShell(Path directory) throws IOException {
        this.directory = directory;
        this.temporary = Files.createDirectory(directory.resolve(".tmp"));
        environment.put("HOME", directory.toString());
        environment.put("TMPDIR", temporary.toString());
    }

    Path write(String name, String content) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, content);
    }

    FakeShell piping(String text) {
        in = new ByteArrayInputStream(text.getBytes(UTF_8));
        return this;
    }

    /** Runs the words of a line, followed by arguments that may hold spaces. */
    Result run(String line, String... more) {
        List<String> words = new ArrayList<>(line.isEmpty() ? List.of() : List.of(line.split(" ", -1)));
        words.addAll(List.of(more));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        OutputStream sink = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                if (outputFailure != null) {
                    throw new IOException(outputFailure);
                }
                out.write(value);
            }
        };
        err.reset();
        Shell shell = new Shell(
                in,
                new StandardOutput(sink),
                new PrintStream(err, true, UTF_8),
                terminal,
                directory,
                environment,
                this);
        return new Result(Main.run(words, shell).code(), out.toString(UTF_8), err());
    }

    CompletableFuture<Result> start(String line, String... more) {
        return CompletableFuture.supplyAsync(() -> run(line, more), task -> new Thread(task).start());
    }

    /** Returns what has gone to standard error so far. */
    String err() {
        return err.toString(UTF_8);
    }

    void pressCtrlC() {
        handlers.get(Signal.INT).run();
    }

    @Override
    public void handle(Signal signal, Runnable action) {
        handlers.put(signal, action);
    }

    @Override
    public void ignore(Signal signal) {}

    @Override
    public Registration beforeForcedExit(Runnable action) {
        handle(Signal.INT, action);
        return () -> handlers.remove(Signal.INT);
    }
}
