package dev.fanfold.engine.input;

import dev.fanfold.api.Emitter;
import dev.fanfold.api.InputFile;
import dev.fanfold.engine.failure.Failures;
import dev.fanfold.engine.shuffle.PairSink;
import dev.fanfold.engine.task.TaskLog;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.ReadOptions;
import java.io.IOException;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Feeds one task's slices to its steps, knows where it is, and skips the bad records that the job allows. */
public final class InputReader {
    private final TaskResources resources;
    private final ReadOptions options;
    private final BadRecords badRecords;
    private @Nullable Staging staging;
    private @Nullable Slice slice;
    private @Nullable StoredFile file;
    private @Nullable OpenSource source;
    private long offset = Records.NO_OFFSET;
    private boolean inSkippableRecord;
    private boolean rejected;
    private boolean sampling;
    private String crashPlace = "";
    private long sliceBytesRead;

    public InputReader(TaskResources resources, TaskLog log, ReadOptions options) {
        this.resources = resources;
        this.options = options;
        this.badRecords = new BadRecords(options.maxBadRecords(), resources.counters(), log);
    }

    /** Returns a reader whose failures nobody will see, and so are not worth a line number. */
    public static InputReader forSampling(TaskResources resources, ReadOptions options) {
        InputReader reader = new InputReader(resources, new TaskLog(), options);
        reader.sampling = true;
        return reader;
    }

    /** Returns whether records may be skipped, so that what they emit must go through {@link #stage}. */
    public boolean needsStaging(Reading<?> reading) {
        return options.maxBadRecords() > 0 && reading.skippable();
    }

    public PairSink stage(PairSink out) {
        staging = new Staging(resources, out);
        return staging;
    }

    /** Reads one slice, and reports to {@code progress} how many of its bytes are done. */
    public <T> void read(Slice next, Reading<T> reading, Emitter<T> out, LongConsumer progress) throws Exception {
        StoredFile stored = new StoredFile(resources, next.file(), next.ordinal());
        slice = next;
        file = stored;
        resources.control().reportPlace(next.describe());
        Records<T> records = new Receiver<>(out, reading.skippable());
        try {
            if (reading instanceof Reading.Unread<T> unread) {
                records.accept(unread.asRecord().apply(stored), Records.NO_OFFSET);
            } else {
                parse(next, stored, ((Reading.Parsed<T>) reading).format(), records, progress);
            }
        } finally {
            slice = null;
            file = null;
            source = null;
            stored.deleteCopy();
        }
        progress.accept(next.bytes());
    }

    public @Nullable InputFile file() {
        return file;
    }

    /** Skips the record that the job's code is looking at. Where that is none of this reader's, each call counts. */
    public void rejectCurrent(String cause) {
        if (!inSkippableRecord) {
            skip(Records.NO_OFFSET, cause);
        } else if (!rejected) {
            skip(offset, cause);
            rejected = true;
        }
    }

    /** Returns the record that made the job's code throw, or nothing. */
    public String crashPlace() {
        return crashPlace;
    }

    public List<String> skipped() {
        return badRecords.listed();
    }

    private <T> void parse(Slice part, StoredFile stored, Format<T> format, Records<T> records, LongConsumer progress)
            throws Exception {
        try (OpenSource open = new OpenSource(resources, stored, format.content(), options)) {
            source = open;
            open.countLines(!sampling);
            long from = boundary(open, format, part.from());
            long to = part.to() == part.file().size() ? open.end() : boundary(open, format, part.to());
            sliceBytesRead = 0;
            open.observe(count -> progress.accept(Math.min(part.bytes(), sliceBytesRead += count)));
            if (from < to || part.bytes() == part.file().size()) {
                format.read(open, from, to, records);
            }
        }
    }

    private long boundary(OpenSource open, Format<?> format, long position) throws IOException {
        if (position <= open.start()) {
            return open.start();
        }
        if (position >= open.end()) {
            return open.end();
        }
        return sampling ? format.likelyBoundary(open, position) : format.boundary(open, position);
    }

    private void skip(long at, String cause) {
        String file = String.valueOf(this.file);
        try {
            badRecords.skip(() -> place(at), at < 0 ? file : file + ", byte " + at, cause);
        } catch (RuntimeException e) {
            throw resources.fatal(e);
        }
    }

    private String place(long at) {
        if (source != null && at >= 0) {
            return source.place(at);
        }
        return slice == null ? "A record" : slice.describe();
    }

    private final class Receiver<T> implements Records<T> {
        private final Emitter<T> out;
        private final boolean skippable;

        Receiver(Emitter<T> out, boolean skippable) {
            this.out = out;
            this.skippable = skippable;
        }

        @Override
        public void accept(T record, long at) {
            resources.pulse();
            offset = at;
            inSkippableRecord = skippable;
            rejected = false;
            Staging held = staging;
            if (held != null) {
                held.hold();
            }
            try {
                out.emit(record);
            } catch (Throwable thrown) {
                if (!trySkip(thrown)) {
                    throw thrown;
                }
            } finally {
                inSkippableRecord = false;
            }
            if (held != null) {
                held.release(!rejected);
            }
        }

        @Override
        public void reject(long at, String cause) {
            skip(at, cause);
        }

        private boolean trySkip(Throwable thrown) {
            if (!Failures.isCrash(thrown) || resources.control().isStopped()) {
                return false;
            }
            // A missing class or the like is no fault of the record.
            boolean recordsFault = !(thrown instanceof LinkageError) && resources.fatalFailure() == null;
            if (skippable && recordsFault && badRecords.allowsMore()) {
                rejectCurrent(thrown.toString());
                return true;
            }
            crashPlace = place(offset);
            return false;
        }
    }
}
