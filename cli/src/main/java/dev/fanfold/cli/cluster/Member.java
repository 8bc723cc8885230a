package dev.fanfold.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One place in a cluster, such as {@code worker-2}, and the process that fills it now. */
final class Member {
    /** A terminal signals its whole process group. Members ignore that, so that they are stopped in order. */
    private static final List<String> DEAF_TO_THE_TERMINAL =
            List.of("/bin/sh", "-c", "trap '' INT HUP; exec \"$@\"", "sh");

    private static final Duration HEALTHY_LIFE = Duration.ofSeconds(10);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(8);
    private static final int LOG_END_BYTES = 16 << 10;

    private final String name;
    private final Supplier<List<String>> command;
    private final Map<String, String> environment;
    private final Path log;
    private final Path pidFile;
    private @Nullable Process process;
    private long startedNanos;
    private long logStart;
    private int shortLives;

    /** Makes a member whose command is asked for at each start. */
    Member(String name, Supplier<List<String>> command, Map<String, String> environment, Path log, Path pidFile) {
        this.name = name;
        this.command = command;
        this.environment = environment;
        this.log = log;
        this.pidFile = pidFile;
    }

    String name() {
        return name;
    }

    Path log() {
        return log;
    }

    Process process() {
        return requireNonNull(process);
    }

    void start() throws IOException {
        List<String> words = new ArrayList<>(DEAF_TO_THE_TERMINAL);
        words.addAll(command.get());
        ProcessBuilder builder =
                new ProcessBuilder(words).redirectErrorStream(true).redirectOutput(Redirect.appendTo(log.toFile()));
        builder.environment().clear();
        builder.environment().putAll(environment);
        logStart = log.toFile().length();
        process = builder.start();
        startedNanos = System.nanoTime();
        process.getOutputStream().close();
        Files.writeString(pidFile, process.pid() + "\n");
    }

    /** Notes the process's death, and returns how long to wait with the next: longer as it keeps dying young. */
    Duration pauseAfterDeath() {
        shortLives = System.nanoTime() - startedNanos < HEALTHY_LIFE.toNanos() ? shortLives + 1 : 0;
        Duration pause = Duration.ofMillis(250L << Math.min(shortLives, 10));
        return shortLives < 2 ? Duration.ZERO : pause.compareTo(LONGEST_PAUSE) < 0 ? pause : LONGEST_PAUSE;
    }

    /** Returns the last few lines that this process logged, without stack frames. */
    List<String> lastWords() throws IOException {
        try (InputStream in = Files.newInputStream(log)) {
            in.skipNBytes(Math.min(Files.size(log), Math.max(logStart, Files.size(log) - LOG_END_BYTES)));
            List<String> lines = new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("\t"))
                    .toList();
            return lines.subList(Math.max(0, lines.size() - 6), lines.size());
        }
    }

    /** Kills the process, if it still runs, and all that it started. */
    void kill() throws IOException, InterruptedException {
        // The id of a process that has ended may be another's by now, and both descendants and onExit go by the id.
        if (process().isAlive()) {
            List<ProcessHandle> descendants = process().descendants().toList();
            process().destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
            process().waitFor();
        }
        Files.deleteIfExists(pidFile);
    }
}
