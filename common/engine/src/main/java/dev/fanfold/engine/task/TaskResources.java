package dev.fanfold.engine.task;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.unstable.Onlooker;
import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.shuffle.Memory;
import dev.fanfold.engine.shuffle.Workspace;
import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.storage.FetchedObject;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one execution may use, and the first failure that it must not survive. Closing it frees its local disk. */
public final class TaskResources implements Workspace, Closeable {
    private final Storage storage;
    private final Memory memory;
    private final TaskControl control;
    private final Path scratch;
    private final Onlooker onlooker;
    private final TaskCounters counters = new TaskCounters();
    private final OpenFiles.Share openFiles = OpenFiles.OF_THIS_PROCESS.newShare();
    private final Dependencies dependencies = new Dependencies();
    private @Nullable Path directory;
    private Residents.@Nullable Lease residents;
    private int spills;
    private volatile Map.@Nullable Entry<URI, FetchedObject> lentInput;
    private volatile @Nullable RuntimeException fatal;

    public TaskResources(Storage storage, Memory memory, TaskControl control, Path scratch) {
        this(storage, memory, control, scratch, Onlooker.NOBODY);
    }

    public TaskResources(Storage storage, Memory memory, TaskControl control, Path scratch, Onlooker onlooker) {
        this.onlooker = onlooker;
        this.storage = storage;
        this.memory = memory;
        this.control = control;
        this.scratch = scratch;
    }

    /** Waits until the process can spare the descriptors that a task needs. They are held until {@link #close}. */
    public void reserveOpenFiles() throws InterruptedException {
        openFiles.admit(this::pulse);
    }

    @Override
    public int mergeWidth(int runs) {
        return openFiles.mergeWidth(runs);
    }

    @Override
    public Storage storage() {
        return storage;
    }

    @Override
    public Memory memory() {
        return memory;
    }

    /** Opens an input file, through what has been fetched of it. */
    public ObjectReader openInput(URI location) throws IOException {
        Map.Entry<URI, FetchedObject> lent = lentInput;
        return lent != null && lent.getKey().equals(location) ? lent.getValue().reader() : storage.open(location);
    }

    /** Says what has been fetched of the input file that is read next, if anything. */
    public void lendInput(@Nullable URI location, @Nullable FetchedObject fetched) {
        lentInput = location == null || fetched == null ? null : Map.entry(location, fetched);
    }

    public TaskControl control() {
        return control;
    }

    public TaskCounters counters() {
        return counters;
    }

    public Onlooker onlooker() {
        return onlooker;
    }

    public void useResidents(Residents.Lease lease) {
        residents = lease;
    }

    public Residents.Lease residents() {
        return requireNonNull(residents);
    }

    public Dependencies dependencies() {
        return dependencies;
    }

    @Override
    public synchronized URI newSpillFile() {
        counters.add(Counters.SPILLS, 1);
        try {
            return directory("spills").resolve("spill-" + spills++).toUri();
        } catch (IOException e) {
            throw TaskFailure.storage(e);
        }
    }

    @Override
    public void pulse() {
        if (control.isStopped()) {
            throw new TaskFailure(FailureKind.ENVIRONMENT, "The task was stopped.", null);
        }
        control.reportActivity();
    }

    /** Returns a private local directory, made on first use. */
    public synchronized Path directory(String name) throws IOException {
        if (directory == null) {
            directory = LocalDirectories.createPrivate(scratch, "task-");
        }
        return Files.createDirectories(directory.resolve(name));
    }

    @Override
    public RuntimeException fatal(RuntimeException failure) {
        if (fatal == null) {
            fatal = failure;
        }
        return failure;
    }

    public @Nullable RuntimeException fatalFailure() {
        return fatal;
    }

    /** Clears the failure, after work whose records were never meant to be kept. */
    public void forgetFailure() {
        fatal = null;
    }

    public void throwIfFailed() {
        RuntimeException failure = fatal;
        if (failure != null) {
            throw failure;
        }
    }

    @Override
    public synchronized void close() {
        try {
            if (directory != null) {
                LocalFiles.deleteTree(directory);
            }
        } catch (IOException e) {
            throw TaskFailure.storage(e);
        } finally {
            openFiles.release();
        }
    }
}
