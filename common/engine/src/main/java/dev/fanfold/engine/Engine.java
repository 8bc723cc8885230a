package dev.fanfold.engine;

import dev.fanfold.api.Job;
import dev.fanfold.engine.code.CodeCache;
import dev.fanfold.engine.code.JobClassLoader;
import dev.fanfold.engine.code.JobCode;
import dev.fanfold.engine.code.Loan;
import dev.fanfold.engine.plan.PlanTails;
import dev.fanfold.engine.shuffle.Memory;
import dev.fanfold.engine.task.Residents;
import dev.fanfold.engine.task.TaskControl;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.Kept;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.net.URI;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The task engine of local runs and of workers. Closing it deletes its copies of attachments. */
public final class Engine implements TaskEngine, Closeable {
    private final Storage storage;
    private final EngineSettings settings;
    private final @Nullable Supplier<Job> givenJob;
    private final CodeCache code;
    private final PlanTails plans = new PlanTails();

    /** Buffers between tasks. The collector may take them, so an idle worker need not hold on to its budget. */
    private final Deque<SoftReference<Memory>> idleMemory = new ConcurrentLinkedDeque<>();

    /** Creates an engine that finds each job by the name in its spec. */
    public Engine(Storage storage, EngineSettings settings) {
        this(storage, settings, null);
    }

    /** Creates an engine that runs what {@code job} gives, whatever the spec names, unless that is null. */
    public Engine(Storage storage, EngineSettings settings, @Nullable Supplier<Job> job) {
        this.storage = storage;
        this.settings = settings;
        this.givenJob = job;
        this.code = new CodeCache(storage, settings.scratch());
    }

    @Override
    public TaskResult run(Assignment assignment, TaskControl control) {
        Memory memory = takeMemory();
        TaskResources resources = new TaskResources(storage, memory, control, settings.scratch(), settings.onlooker());
        Execution execution = new Execution(assignment, resources, settings, plans);
        Thread thread = Thread.currentThread();
        ClassLoader ownLoader = thread.getContextClassLoader();
        try (resources;
                Loan<JobCode> loan = code.borrow(assignment.jobId(), assignment.spec());
                Residents.Lease residents = loan.value().residents().lease()) {
            resources.useResidents(residents);
            resources.reserveOpenFiles();
            JobCode jobCode = loan.value();
            ClassLoader jars = jobCode.classLoader();
            if (jars != null) {
                thread.setContextClassLoader(jars);
            }
            // A job over the directory that holds the scratch space must not read its own files.
            List<URI> excluded = new ArrayList<>(
                    List.of(settings.scratch().toUri(), assignment.prefix().resolve(".")));
            Kept kept = assignment.kept();
            if (kept != null) {
                excluded.add(kept.own().resolve("../.."));
            }
            TaskResult result =
                    execution.run(givenJob == null ? jobCode::newJob : givenJob::get, jobCode.sideFiles(), excluded);
            residents.handBack();
            // After a failure, a thread of the job's might still be writing to these buffers.
            idleMemory.push(new SoftReference<>(memory));
            return result;
        } catch (Throwable thrown) {
            control.reportThrown(thrown);
            return execution.fail(thrown);
        } finally {
            thread.setContextClassLoader(ownLoader);
        }
    }

    @Override
    public void unload(String jobId) throws IOException {
        code.unload(jobId);
    }

    @Override
    public boolean holdsCodeBesides(String jobId) {
        return JobClassLoader.existsBesides(jobId);
    }

    @Override
    public void close() throws IOException {
        code.close();
    }

    private Memory takeMemory() {
        SoftReference<Memory> idle = idleMemory.poll();
        Memory memory = idle == null ? null : idle.get();
        return memory != null ? memory : new Memory(settings.memoryBytesPerTask());
    }
}
