package dev.fanfold.engine.output;

import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.OutputSpec.Compression;
import dev.fanfold.storage.Background;
import dev.fanfold.storage.output.OutputNames;
import dev.fanfold.storage.output.PartLists;
import dev.fanfold.storage.output.StagedPart;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Stores one task's parts in the staging place, and names them once it is known how many each folder has. */
final class PartStore implements Closeable {
    /** A small part costs only the wait for its sync or request, so a few are committed while the next is written. */
    private static final int SMALL_PART_BYTES = 1 << 20;

    private static final int COMMITS_AT_ONCE = 4;

    private final TaskResources resources;
    private final URI location;
    private final boolean durable;
    private final List<Part> parts = new ArrayList<>();
    private final Map<String, Integer> piecesByFolder = new HashMap<>();
    private final Queue<Future<?>> commits = new ArrayDeque<>();

    PartStore(TaskResources resources, URI location, boolean durable) {
        this.resources = resources;
        this.location = location;
        this.durable = durable;
    }

    /** Starts the next part of a percent-encoded folder. */
    Part start(String folder, String suffix, Compression compression) throws IOException {
        URI source = PartLists.source(location, parts.size());
        PartWriter writer = new PartWriter(resources, resources.storage().create(source, durable), compression);
        int piece = piecesByFolder.merge(folder, 1, Integer::sum) - 1;
        Part part = new Part(folder, piece, suffix + compression.suffix(), source, writer);
        parts.add(part);
        return part;
    }

    /** Returns the failure for an error of the storage, which the task does not survive even if its code catches it. */
    RuntimeException failure(IOException error) {
        return resources.fatal(TaskFailure.storage(error));
    }

    /**
     * Waits until all parts are stored, and returns them in the order in which they were started.
     *
     * @param cut whether even a folder's only part is named as a piece
     */
    List<StagedPart> finish(String stem, boolean cut) throws IOException {
        while (!commits.isEmpty()) {
            Background.await(commits.remove());
        }
        List<StagedPart> staged = new ArrayList<>();
        for (Part part : parts) {
            int pieces = piecesByFolder.getOrDefault(part.folder, 1);
            String piece = cut || pieces > 1 ? OutputNames.piece(part.piece, pieces) : "";
            String name = part.folder + stem + piece + part.suffix;
            staged.add(new StagedPart(name, part.source, part.bytes, part.records, part.checksum));
        }

        return staged;
    }

    /** Discards the parts that are not finished, and outwaits the others, so that none appears after the clean-up. */
    @Override
    public void close() throws IOException {
        IOException failure = null;
        List<Closeable> endings = new ArrayList<>();
        parts.stream().filter(part -> part.writer != null).forEach(part -> endings.add(part.writer()));
        commits.forEach(commit -> endings.add(() -> outwait(commit)));
        for (Closeable ending : endings) {
            try {
                ending.close();
            } catch (IOException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private static void outwait(Future<?> commit) throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            Background.await(commit);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** One file of the result. */
    final class Part {
        private final String folder;
        private final int piece;
        private final URI source;
        private @Nullable PartWriter writer;
        private String suffix;
        private long bytes;
        private long records;
        private long checksum;

        private Part(String folder, int piece, String suffix, URI source, PartWriter writer) {
            this.folder = folder;
            this.piece = piece;
            this.suffix = suffix;
            this.source = source;
            this.writer = writer;
        }

        PartWriter writer() {
            if (writer == null) {
                throw new IllegalStateException("The part is finished, and takes no more.");
            }
            return writer;
        }

        void changeSuffix(String other) {
            suffix = other;
        }

        void finish(long recordCount) throws IOException {
            PartWriter written = writer();
            written.end();
            bytes = written.bytes();
            checksum = written.checksum();
            records = recordCount;
            if (commits.size() == COMMITS_AT_ONCE) {
                Background.await(commits.element());
                commits.remove();
            }
            writer = null;
            if (bytes > SMALL_PART_BYTES || parts.size() == 1) {
                commit(written);
            } else {
                commits.add(Background.start("commit", () -> commit(written)));
            }
        }

        private static PartWriter commit(PartWriter written) throws IOException {
            try (written) {
                written.commit();
                return written;
            }
        }
    }
}
