package dev.fanfold.engine.input;

import dev.fanfold.engine.failure.LostInputException;
import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.RangeStream;
import dev.fanfold.storage.listing.ListedFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * An open input file, whose closing proves that all that was read were the planned bytes. The proof is the file's
 * {@link BlockSums} if the plan has them, and otherwise its identity. A file that is known to differ fails the job. One
 * with another identity and no sums may only have grown, so the job is planned again, and then with sums.
 */
final class PlannedReader implements ObjectReader {
    private final TaskResources resources;
    private final ListedFile planned;
    private final @Nullable BlockSums sums;
    private final ObjectReader object;
    private final BitSet readBlocks = new BitSet();
    private boolean closed;

    private PlannedReader(TaskResources resources, PlannedFile file, ObjectReader object) {
        this.resources = resources;
        this.planned = file.listed();
        this.sums = file.sums();
        this.object = object;
    }

    static ObjectReader open(TaskResources resources, PlannedFile file) throws IOException {
        ObjectReader object = resources.openInput(file.listed().location());
        PlannedReader reader = new PlannedReader(resources, file, object);
        try {
            reader.checkBeforeReading();
        } catch (IOException | RuntimeException e) {
            object.close();
            throw e;
        }
        return reader;
    }

    /** Saves the work on a file that is plainly another. */
    private void checkBeforeReading() throws IOException {
        if (object.size() < planned.size() || (!isFile() && !hasPlannedIdentity())) {
            throw changed();
        }
        if (sums == null && object.size() > planned.size()) {
            throw doubted();
        }
    }

    @Override
    public long size() {
        return object.size();
    }

    @Override
    public String identity() throws IOException {
        return object.identity();
    }

    @Override
    public InputStream read(long from, long to) throws IOException {
        InputStream in = object.read(from, to);
        BlockSums blocks = sums;
        if (blocks == null) {
            return in;
        }
        return new RangeStream(from, Math.min(to, object.size())) {
            private long next = from;

            @Override
            protected int readAt(long position, byte[] into, int offset, int length) throws IOException {
                in.skipNBytes(position - next);
                int count = in.read(into, offset, length);
                next = position + count;
                noteRead(blocks, position, Math.min(next, planned.size()));
                return count;
            }

            @Override
            public void close() throws IOException {
                in.close();
            }
        };
    }

    private synchronized void noteRead(BlockSums blocks, long from, long to) {
        if (from < to) {
            readBlocks.set(blocks.blockAt(from), blocks.blockAt(to - 1) + 1);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        if (closed) {
            return;
        }
        closed = true;
        try (object) {
            if (sums != null && !sums.match(object, readBlocks.stream().toArray(), resources::pulse)) {
                throw changed();
            }
            if (sums == null && !hasPlannedIdentity()) {
                throw doubted();
            }
        } catch (NoSuchFileException deleted) {
            throw changed();
        } catch (IOException e) {
            // The job's code might take this for a harmless failure to close.
            throw resources.fatal(TaskFailure.storage(e));
        }
    }

    private boolean isFile() {
        return Locations.isFile(planned.location());
    }

    private boolean hasPlannedIdentity() throws IOException {
        return object.identity().equals(planned.identity());
    }

    private RuntimeException changed() {
        return overruling(TaskFailure.badInput(Locations.display(planned.name())
                + " was replaced, rewritten or cut short after the job was planned. Run the job again."));
    }

    private RuntimeException doubted() {
        String why = Locations.display(planned.name()) + " has changed since the job was planned.";
        return overruling(new LostInputException(new TaskResult.LostInput(0, 0, 0, why)));
    }

    /** Whatever else went wrong in the file may have come of the change. */
    private RuntimeException overruling(RuntimeException failure) {
        resources.forgetFailure();
        return resources.fatal(failure);
    }
}
