package dev.fanfold.runtime.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.api.Job;
import dev.fanfold.api.UsageException;
import dev.fanfold.engine.Engine;
import dev.fanfold.protocol.Attachment;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.runtime.JobArguments;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Sha256;
import dev.fanfold.storage.Storages;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job in a few lines, for tests.
 *
 * <pre>{@code
 * LocalJob.Result result = LocalJob.of(new WordCount()).text("to be or not to be\n").run();
 * assertEquals(List.of("be 2", "not 1", "or 1", "to 2"), result.lines());
 * }</pre>
 */
public final class LocalJob {
    private final String name;
    private final @Nullable Job job;
    private final Map<String, List<String>> params = new LinkedHashMap<>();
    private final List<Source> sources = new ArrayList<>();
    private final List<Path> sideFiles = new ArrayList<>();
    private LocalSettings settings = LocalSettings.defaults();
    private ReadOptions read = ReadOptions.DEFAULT;
    private Parallelism parallelism = Parallelism.DEFAULT;
    private Policy policy = Policy.DEFAULT;
    private @Nullable OutputSpec output;

    private interface Source {
        InputSpec prepare(URI scratch) throws IOException;
    }

    private LocalJob(String name, @Nullable Job job) {
        this.name = name;
        this.job = job;
    }

    /** Every task calls {@code define} on this one object, several of them at once. */
    public static LocalJob of(Job job) {
        return new LocalJob(job.getClass().getName(), job);
    }

    /** Takes the name of a built-in job that is on the class path. Its parameters are its options, by their long names. */
    public static LocalJob of(String name) {
        return new LocalJob(name, null);
    }

    /** Adds an input file with this content, named {@code input-1}, {@code input-2} and so on. */
    public LocalJob text(String content) {
        return file("input-" + (sources.size() + 1), content);
    }

    /** Adds an input file that results and messages know by this name. */
    public LocalJob file(String fileName, String content) {
        return file(fileName, content.getBytes(UTF_8));
    }

    public LocalJob file(String fileName, byte[] content) {
        return file(InputSpec.MAIN, fileName, content);
    }

    /** Adds a file to one of the job's named inputs. */
    public LocalJob file(String input, String fileName, String content) {
        return file(input, fileName, content.getBytes(UTF_8));
    }

    private LocalJob file(String input, String fileName, byte[] content) {
        String directory = "input-" + sources.size() + "/";
        sources.add(scratch -> {
            URI location = Locations.resolve(
                    Locations.child(scratch, directory), fileName.substring(fileName.lastIndexOf('/') + 1));
            Storages.standard().writeAll(location, content, false);
            return new InputSpec(input, fileName, location);
        });
        return this;
    }

    /** Adds a file or a directory as input. */
    public LocalJob input(Path path) {
        return input(InputSpec.MAIN, path);
    }

    /** Adds a file or a directory to one of the job's named inputs. */
    public LocalJob input(String input, Path path) {
        sources.add(scratch -> new InputSpec(input, path.toString(), null));
        return this;
    }

    /** Adds a value to a parameter. */
    public LocalJob param(String key, String value) {
        params.computeIfAbsent(key, absent -> new ArrayList<>()).add(value);
        return this;
    }

    public LocalJob sideFile(Path file) {
        sideFiles.add(file);
        return this;
    }

    public LocalJob reducers(int count) {
        parallelism = new Parallelism(count, parallelism.splitBytes(), parallelism.noSplit());
        return this;
    }

    public LocalJob splitSize(long bytes) {
        parallelism = new Parallelism(parallelism.reducers(), bytes, false);
        return this;
    }

    public LocalJob noSplit() {
        parallelism = new Parallelism(parallelism.reducers(), parallelism.splitBytes(), true);
        return this;
    }

    public LocalJob threads(int count) {
        settings = new LocalSettings(
                count, settings.memoryBytes(), settings.scratch(), settings.kept(), settings.maxKeptBytes());
        return this;
    }

    /** Sets the budget of all tasks together. */
    public LocalJob memory(long bytes) {
        settings = new LocalSettings(
                settings.threads(), bytes, settings.scratch(), settings.kept(), settings.maxKeptBytes());
        return this;
    }

    public LocalJob scratch(Path directory) {
        settings = new LocalSettings(
                settings.threads(), settings.memoryBytes(), directory, settings.kept(), settings.maxKeptBytes());
        return this;
    }

    /** Keeps finished work in a directory. A job that is given as an object is known only by its class's name, so empty the directory when its code changes. */
    public LocalJob keepIn(Path directory) {
        settings = new LocalSettings(
                settings.threads(),
                settings.memoryBytes(),
                settings.scratch(),
                directory.resolve(LocalSettings.KEPT_FOLDER),
                settings.maxKeptBytes());
        return this;
    }

    /** Uses what earlier runs have {@linkplain #keepIn kept}, as {@code --resume} does. */
    public LocalJob resume() {
        policy = new Policy(
                policy.attempts(), policy.taskTimeout(), policy.backups(), policy.priority(), Policy.Resume.SAME_FILES);
        return this;
    }

    public LocalJob read(ReadOptions options) {
        read = options;
        return this;
    }

    public LocalJob maxBadRecords(long count) {
        return read(read.withMaxBadRecords(count));
    }

    public LocalJob attempts(int count) {
        policy = new Policy(count, policy.taskTimeout(), policy.backups(), policy.priority(), policy.resume());
        return this;
    }

    public LocalJob taskTimeout(Duration timeout) {
        policy = new Policy(policy.attempts(), timeout, policy.backups(), policy.priority(), policy.resume());
        return this;
    }

    /** Writes the result to a directory, and leaves that of {@link Result} empty. */
    public LocalJob output(Path directory) {
        return output(
                new OutputSpec(Locations.asDirectory(directory.toUri()), false, false, OutputSpec.Compression.NONE));
    }

    public LocalJob output(OutputSpec spec) {
        output = spec;
        return this;
    }

    /** Runs the job. A failure is in the result, and is not thrown. */
    public Result run() {
        try {
            return run(job);
        } catch (UsageException refusal) {
            // Only a run gives the status that a result holds.
            return run(plan -> {
                throw refusal;
            });
        }
    }

    private Result run(@Nullable Job given) {
        LocalRunner runner = given == null
                ? new LocalRunner(settings)
                : new LocalRunner(
                        settings, (storage, engineSettings) -> new Engine(storage, engineSettings, () -> given));
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        try {
            JobSpec spec = spec(runner.directory().toUri());
            return new Result(
                    runner.run(given == null ? JobArguments.complete(spec) : spec, stream, status -> {}),
                    stream.toByteArray());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            runner.cancel();
        }
    }

    private JobSpec spec(URI scratch) throws IOException {
        List<InputSpec> inputs = new ArrayList<>();
        for (Source source : sources) {
            inputs.add(source.prepare(scratch));
        }
        List<Attachment> files = new ArrayList<>();
        for (Path file : sideFiles) {
            files.add(new Attachment(file.getFileName().toString(), file.toUri(), Sha256.of(file)));
        }
        return new JobSpec(
                name, null, params, Path.of("").toUri(), inputs, List.of(), files, read, output, parallelism, policy);
    }

    /** How a job ended, and what it wrote. */
    public static final class Result {
        private final JobStatus status;
        private final byte[] bytes;

        private Result(JobStatus status, byte[] bytes) {
            this.status = status;
            this.bytes = bytes;
        }

        public JobStatus status() {
            return status;
        }

        /** Returns why the job failed, or null if it did not. */
        public @Nullable Failure failure() {
            return status.failure();
        }

        /**
         * Returns the whole result, in order.
         *
         * @throws IllegalStateException with the cause, if the job did not succeed
         */
        public byte[] bytes() {
            if (status.state() != JobState.SUCCEEDED) {
                Failure failure = status.failure();
                String cause =
                        failure == null ? "" : ": " + failure.message() + "\n" + Objects.toString(failure.trace(), "");
                throw new IllegalStateException("The job is " + status.state() + cause);
            }
            return bytes.clone();
        }

        /** Returns {@link #bytes} as UTF-8. */
        public String text() {
            return new String(bytes(), UTF_8);
        }

        /** Returns {@link #text} cut at each line feed. */
        public List<String> lines() {
            List<String> pieces = List.of(text().split("\n", -1));
            return pieces.get(pieces.size() - 1).isEmpty() ? pieces.subList(0, pieces.size() - 1) : pieces;
        }

        /** Returns a counter's sum, or 0 if no task used it. */
        public long counter(String name) {
            return status.counters().getOrDefault(name, 0L);
        }
    }
}
