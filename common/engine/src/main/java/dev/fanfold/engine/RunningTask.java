package dev.fanfold.engine;

import dev.fanfold.api.InputFile;
import dev.fanfold.api.Text;
import dev.fanfold.api.UsageException;
import dev.fanfold.engine.flow.StageTask;
import dev.fanfold.engine.input.InputReader;
import dev.fanfold.engine.input.StoredFile;
import dev.fanfold.engine.plan.StoredPlan;
import dev.fanfold.engine.task.Dependencies;
import dev.fanfold.engine.task.TaskLog;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.Assignment;
import dev.fanfold.storage.Locations;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One execution as the job's code sees it. */
final class RunningTask implements StageTask {
    private final Assignment assignment;
    private final TaskResources resources;
    private final TaskLog log;
    private final @Nullable StoredPlan plan;
    private volatile InputReader reader;
    private @Nullable List<InputFile> allFiles;
    private @Nullable Path outputDirectory;

    /** {@code plan} is null for the plan task. */
    RunningTask(Assignment assignment, TaskResources resources, TaskLog log, @Nullable StoredPlan plan) {
        this.assignment = assignment;
        this.resources = resources;
        this.log = log;
        this.plan = plan;
        this.reader = new InputReader(resources, log, assignment.spec().read());
    }

    InputReader reader() {
        return reader;
    }

    void readWith(InputReader other) {
        reader = other;
    }

    /** Returns the directory of files that are to join the output, if the job asked for one. */
    synchronized @Nullable Path extraFiles() {
        return outputDirectory;
    }

    @Override
    public String jobId() {
        return assignment.jobId();
    }

    @Override
    public int stage() {
        return assignment.stage();
    }

    @Override
    public int index() {
        resources.dependencies().add(Dependencies.Kind.INDEX);
        return assignment.task();
    }

    @Override
    public int parts() {
        resources.dependencies().add(Dependencies.Kind.PART_COUNT);
        return plan == null ? 1 : plan.tasks(plan.stageCount());
    }

    @Override
    public int stageTasks() {
        resources.dependencies().add(Dependencies.Kind.STAGE_TASKS);
        return plan == null ? 1 : plan.tasks(assignment.stage());
    }

    @Override
    public int version() {
        return assignment.version();
    }

    @Override
    public InputFile file() {
        InputFile file = reader.file();
        if (file == null) {
            throw new IllegalStateException("No file is being read. After a shuffle, carry its name in the pairs.");
        }
        return file;
    }

    @Override
    public synchronized List<InputFile> allFiles() {
        if (plan == null) {
            throw new IllegalStateException("The files are not known while the job is planned.");
        }
        if (allFiles == null) {
            resources.dependencies().add(Dependencies.Kind.ALL_FILES);
            List<InputFile> files = new ArrayList<>();
            try {
                plan.forEachFile(slice -> files.add(StoredFile.ofListing(resources, slice.file())));
            } catch (RuntimeException e) {
                throw resources.fatal(e);
            }
            allFiles = Collections.unmodifiableList(files);
        }
        return allFiles;
    }

    @Override
    public InputFile resolve(Text name) {
        resources.dependencies().add(Dependencies.Kind.OTHER_FILE);
        byte[] bytes = name.toByteArray();
        URI location = Locations.resolve(assignment.spec().workingDirectory(), bytes);
        return StoredFile.other(resources, location, Locations.encode(bytes));
    }

    @Override
    public int maxRecordBytes() {
        return assignment.spec().read().maxRecordBytes();
    }

    @Override
    public boolean isCancelled() {
        return resources.control().isStopped();
    }

    @Override
    public void keepAlive() {
        resources.control().reportActivity();
    }

    @Override
    public void log(String text) {
        log.append(text);
    }

    @Override
    public void reject(String cause) {
        reader.rejectCurrent(cause);
    }

    @Override
    public Path workDirectory() throws IOException {
        return resources.directory("work");
    }

    @Override
    public synchronized Path outputDirectory() throws IOException {
        if (assignment.spec().output() == null) {
            throw new UsageException("The job writes files of its own, so it needs an output directory. Add -o DIR.");
        }
        if (plan != null && assignment.stage() != plan.stageCount()) {
            throw new UsageException("Only the last stage of a job can add files to its output.");
        }
        outputDirectory = resources.directory("output");
        return outputDirectory;
    }
}
