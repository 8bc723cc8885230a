package dev.fanfold.engine.input;

import static java.util.Objects.requireNonNull;

import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.storage.Background;
import dev.fanfold.storage.DaemonThreads;
import dev.fanfold.storage.FetchedObject;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Runs steps that each read a file, in order and on the caller's thread, while it fetches side by side what the next ones
 * will read from remote storage. A fetch that fails is left for its step to repeat and report.
 */
public final class ReadAhead implements AutoCloseable {
    /** Bytes that lie this near each other cost less than a request of their own. */
    public static final int NEAR_BYTES = 32 << 10;

    /** Bounds the connections that fetching ahead takes from the task. */
    private static final int MAX_REQUESTS = 16;

    private static final int MAX_STEPS = 64;
    private static final long MAX_BYTES = 16 << 20;

    /** Leaves nearly all of the task's memory to its own work. */
    private static final int SHARE_OF_BUDGET = 16;

    /** The search for a record's boundary starts a byte early, and first reads this much. */
    private static final int BOUNDARY_BYTES = 4 << 10;

    private final TaskResources resources;
    private final long budgetBytes;
    private final boolean rereads;
    private final Deque<Step> steps = new ArrayDeque<>();
    private @Nullable ExecutorService requests;
    private long heldBytes;

    /** The file of the latest step, which the next one may share. */
    private @Nullable URI latest;

    private @Nullable FetchedObject latestObject;

    private record Range(long from, long to) {}

    private record Step(
            @Nullable URI location,
            @Nullable FetchedObject object,
            List<Range> ranges,
            List<Future<?>> fetches,
            Runnable work) {}

    /** With {@code rereads}, what one step reads besides, such as a header or a footer, is kept for the file's next. */
    public ReadAhead(TaskResources resources, boolean rereads) {
        this.resources = resources;
        this.budgetBytes = Math.min(MAX_BYTES, resources.memory().budgetBytes() / SHARE_OF_BUDGET);
        this.rereads = rereads;
    }

    /** Returns how much of one slice is fetched ahead. */
    public long pieceBytes() {
        return Math.max(BOUNDARY_BYTES, budgetBytes / 8);
    }

    /** Returns whether every step so far has run. */
    public boolean isIdle() {
        return steps.isEmpty();
    }

    /** Adds a step that reads a slice, which may be empty to stand for the file's head alone. */
    public void add(Slice slice, Runnable work) {
        URI location = slice.file().listed().location();
        if (!resources.storage().isRemote(location)) {
            add(work);
            return;
        }
        boolean sameFile = location.equals(latest);
        FetchedObject object = sameFile
                ? requireNonNull(latestObject)
                : new FetchedObject(() -> resources.storage().open(location), rereads ? budgetBytes / 4 : 0);
        if (!sameFile) {
            leaveLatest();
            latest = location;
            latestObject = object;
        }
        List<Range> ranges = rangesOf(slice, !sameFile);
        List<Future<?>> fetches = new ArrayList<>();
        for (Range range : ranges) {
            heldBytes += range.to() - range.from();
            fetches.add(requests().submit(() -> {
                object.fetch(range.from(), range.to());
                return null;
            }));
        }
        queue(new Step(location, object, ranges, fetches, work));
    }

    /** Adds a step that needs nothing fetched. */
    public void add(Runnable work) {
        if (steps.isEmpty()) {
            work.run();
        } else {
            queue(new Step(null, null, List.of(), List.of(), work));
        }
    }

    /** Runs the steps that are left. */
    public void finish() {
        while (!steps.isEmpty()) {
            runNext();
        }
    }

    /** Gives up the steps that have not run. */
    @Override
    public void close() {
        if (requests != null) {
            requests.shutdownNow();
        }
        while (!steps.isEmpty()) {
            closeIfUnused(steps.remove().object());
        }
        leaveLatest();
    }

    private void queue(Step step) {
        steps.add(step);
        while (!steps.isEmpty() && (steps.size() > MAX_STEPS || heldBytes + pieceBytes() > budgetBytes)) {
            runNext();
        }
    }

    private void runNext() {
        Step step = steps.element();
        step.fetches().forEach(this::outwait);
        FetchedObject object = step.object();
        resources.lendInput(step.location(), object);
        try {
            step.work().run();
        } finally {
            resources.lendInput(step.location(), null);
        }
        steps.remove();
        for (Range range : step.ranges()) {
            heldBytes -= range.to() - range.from();
            // Every step of a file reads its head.
            if (object != null && range.from() > 0) {
                object.drop(range.from());
            }
        }
        closeIfUnused(object);
    }

    private void outwait(Future<?> fetch) {
        try {
            Background.await(fetch);
        } catch (IOException leftForTheStep) {
            // The step makes the request again, and knows what a failure means.
        }
        resources.pulse();
    }

    private void leaveLatest() {
        FetchedObject left = latestObject;
        latest = null;
        latestObject = null;
        closeIfUnused(left);
    }

    @SuppressWarnings("ReferenceEquality") // A file that comes twice is opened twice.
    private void closeIfUnused(@Nullable FetchedObject object) {
        if (object != null && object != latestObject && steps.stream().noneMatch(step -> step.object() == object)) {
            IOUtils.closeQuietly(object);
        }
    }

    private List<Range> rangesOf(Slice slice, boolean withHead) {
        long size = slice.file().listed().size();
        List<Range> ranges = new ArrayList<>();
        if (withHead) {
            append(ranges, 0, Math.min(size, OpenSource.HEAD_BYTES));
        }
        if (slice.bytes() > 0) {
            long bodyEnd = Math.min(slice.to(), slice.from() + pieceBytes());
            append(ranges, Math.max(0, slice.from() - 1), Math.min(size, bodyEnd + BOUNDARY_BYTES));
            if (!slice.isLast()) {
                append(ranges, slice.to() - 1, Math.min(size, slice.to() + BOUNDARY_BYTES));
            }
        }
        return ranges;
    }

    private static void append(List<Range> ranges, long from, long to) {
        int last = ranges.size() - 1;
        if (last >= 0 && from - ranges.get(last).to() <= NEAR_BYTES) {
            ranges.set(
                    last,
                    new Range(
                            ranges.get(last).from(),
                            Math.max(to, ranges.get(last).to())));
        } else {
            ranges.add(new Range(from, to));
        }
    }

    /** Each request holds a connection, for which the task takes descriptors as it does for a merge. */
    private ExecutorService requests() {
        if (requests == null) {
            requests = Executors.newFixedThreadPool(resources.mergeWidth(MAX_REQUESTS), new DaemonThreads("fetch"));
        }
        return requests;
    }
}
