package dev.fanfold.system.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Starts programs in a directory, which is also their home. They get none of the developer's own settings. */
public final class Terminal implements AutoCloseable {
    /** Short-lived JVMs start sooner without the optimising compiler. */
    private static final String QUICK_START = "-XX:TieredStopAtLevel=1";

    private final Path directory;
    private final Map<String, String> environment = new ConcurrentHashMap<>();
    private final Set<Program> programs = ConcurrentHashMap.newKeySet();
    private final AtomicInteger started = new AtomicInteger();

    public Terminal(Path directory) throws IOException {
        this.directory = directory;
        Files.createDirectories(directory.resolve("logs"));
        export("PATH", System.getenv("PATH"));
        export("JAVA_HOME", System.getProperty("java.home"));
        export("HOME", directory);
        export("TMPDIR", Files.createDirectories(temporaryDirectory()));
        export("FANFOLD_JAVA_OPTS", QUICK_START);
        export("AWS_EC2_METADATA_DISABLED", true);
    }

    public Path path(String name) {
        return directory.resolve(name);
    }

    public Path temporaryDirectory() {
        return path("tmp");
    }

    public Terminal export(String variable, Object value) {
        environment.put(variable, value.toString());
        return this;
    }

    public Terminal export(Map<String, String> variables) {
        environment.putAll(variables);
        return this;
    }

    /** Passes on the variables of this process that start with a prefix. */
    public Terminal inherit(String prefix) {
        System.getenv().forEach((variable, value) -> {
            if (variable.startsWith(prefix)) {
                export(variable, value);
            }
        });
        return this;
    }

    public Path write(String name, String text) throws IOException {
        Files.createDirectories(path(name).getParent());
        return Files.writeString(path(name), text);
    }

    /** Starts {@code bin/fanfold}. */
    public Program fanfold(Object... arguments) throws IOException {
        return start("fanfold", Checkout.LAUNCHER, Arrays.asList(arguments));
    }

    /** Submits a job without waiting for it, and returns its id. */
    public String detach(Object... arguments) throws IOException, InterruptedException {
        return fanfold(Arrays.asList(arguments), "--detach").result().strip();
    }

    /** Starts a shell script, in which {@code "$@"} runs {@code bin/fanfold} with these arguments. */
    public Program fanfoldWithin(String script, Object... arguments) throws IOException {
        return start("fanfold", "sh", "-c", script, "sh", Checkout.LAUNCHER, Arrays.asList(arguments));
    }

    /** Returns a JVM's answer to a diagnostic command. */
    public String jcmd(Program jvm, String command) throws IOException, InterruptedException {
        return start("jcmd", Checkout.jdkTool("jcmd"), jvm.pid(), command).result();
    }

    /** Starts a command, in which a list stands for its elements. The name is that of its logs. */
    public Program start(String name, Object... words) throws IOException {
        ProcessBuilder command =
                new ProcessBuilder(flatten(Arrays.asList(words)).toList()).directory(directory.toFile());
        command.environment().clear();
        command.environment().putAll(environment);
        Program program = new Program(name + "-" + started.incrementAndGet(), command, path("logs"));
        programs.add(program);
        return program;
    }

    private static Stream<String> flatten(Object word) {
        return word instanceof List<?> words ? words.stream().flatMap(Terminal::flatten) : Stream.of(word.toString());
    }

    @Override
    public void close() {
        programs.forEach(Program::close);
    }
}
