package dev.fanfold.engine.task;

import dev.fanfold.api.unstable.Resident;
import dev.fanfold.storage.LocalFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** The idle {@link Resident}s of one job in this process. */
public final class Residents implements Closeable {
    private final Path scratch;
    private final List<Lodged> idle = new ArrayList<>();

    private record Lodged(Resident resident, Path directory) implements Closeable {
        @Override
        public void close() throws IOException {
            resident.close();
            LocalFiles.deleteTree(directory);
        }
    }

    public Residents(Path scratch) {
        this.scratch = scratch;
    }

    /** Returns a task's claim on them, which holds none yet. */
    public Lease lease() {
        return new Lease();
    }

    @Override
    public synchronized void close() throws IOException {
        closeAll(idle);
    }

    private synchronized @Nullable Lodged takeIdle(Class<?> kind) {
        return take(idle, kind);
    }

    private synchronized void putIdle(List<Lodged> returned) {
        idle.addAll(returned);
    }

    private static @Nullable Lodged take(List<Lodged> from, Class<?> kind) {
        for (int i = from.size() - 1; i >= 0; i--) {
            if (kind.isInstance(from.get(i).resident())) {
                return from.remove(i);
            }
        }
        return null;
    }

    /** Each may take a search of all processes. */
    private static void closeAll(List<Lodged> all) throws IOException {
        if (all.isEmpty()) {
            return;
        }
        try {
            all.parallelStream().forEach(each -> Uncheck.run(each::close));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } finally {
            all.clear();
        }
    }

    /** The residents that serve one task. Closing it closes those that it has not handed back. */
    public final class Lease implements Closeable {
        private final List<Lodged> held = new ArrayList<>();

        private Lease() {}

        public synchronized <T extends Resident> T get(Class<T> kind, Resident.Factory<T> factory)
                throws IOException, InterruptedException {
            Lodged found = take(held, kind);
            found = found != null ? found : takeIdle(kind);
            for (; found != null && !found.resident().isFit(); found = takeIdle(kind)) {
                found.close();
            }
            found = found != null ? found : start(factory);
            held.add(found);
            return kind.cast(found.resident());
        }

        /** Leaves them to the job's later tasks. */
        public synchronized void handBack() {
            putIdle(held);
            held.clear();
        }

        @Override
        public synchronized void close() throws IOException {
            closeAll(held);
        }

        private Lodged start(Resident.Factory<?> factory) throws IOException, InterruptedException {
            Path directory =
                    LocalDirectories.createPrivate(scratch, "resident-").toAbsolutePath();
            try {
                return new Lodged(factory.start(directory), directory);
            } catch (IOException | InterruptedException | RuntimeException e) {
                LocalFiles.deleteTree(directory);
                throw e;
            }
        }
    }
}
