package dev.fanfold.engine.input;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Emitter;
import dev.fanfold.api.InputFile;
import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.engine.failure.Failures;
import dev.fanfold.engine.input.OpenSource.Purpose;
import dev.fanfold.engine.shuffle.PairSink;
import dev.fanfold.engine.task.TaskLog;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.compression.DamagedDataException;
import java.io.IOException;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.IOSupplier;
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
    private boolean beside;
    private boolean reports = true;
    private @Nullable Format<?> readingFormat;
    private String crashPlace = "";
    private long sliceBytesRead;

    public InputReader(TaskResources resources, TaskLog log, ReadOptions options) {
        this(resources, options, new BadRecords(options.maxBadRecords(), resources.counters(), log));
    }

    private InputReader(TaskResources resources, ReadOptions options, BadRecords badRecords) {
        this.resources = resources;
        this.options = options;
        this.badRecords = badRecords;
    }

    /** Returns a reader for other files, which can be used while this one is in the middle of its own. */
    InputReader beside() {
        InputReader other = new InputReader(resources, options, badRecords);
        other.sampling = sampling;
        other.beside = true;
        return other;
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
        PlannedFile planned = next.file();
        StoredFile stored = sampling
                ? StoredFile.unchecked(resources, planned.listed(), planned.ordinal())
                : StoredFile.planned(resources, planned);
        slice = next;
        reports = reading.reports();
        reportPlace(next.describe());
        Records<T> records = new Receiver<>(out, reading.skippable());
        try {
            if (!(reading instanceof Reading.Parsed<T> parsed)) {
                file = stored;
                records.accept(((Reading.Unread<T>) reading).asRecord().apply(stored), Records.NO_OFFSET);
            } else if (planned.members() != null) {
                parseMembers(stored, planned.members(), next, parsed.format(), records, progress);
            } else {
                parse(stored, next.from(), next.to(), parsed.format(), records, progress);
            }
        } finally {
            slice = null;
            leaveFile();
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

    private <T> void parseMembers(
            StoredFile archive,
            PlannedFile.Members wanted,
            Slice part,
            Format<T> format,
            Records<T> records,
            LongConsumer progress)
            throws Exception {
        String name = archive.toString();
        boolean sound = !options.skipsDamaged()
                || unlessDamaged(name, part.from() == 0, () -> MemberReader.checkSound(resources, archive, wanted));
        if (!sound) {
            return;
        }
        try (MemberReader members = orFail(name, () -> new MemberReader(resources, archive, wanted))) {
            while (orFail(name, members::next)) {
                if (members.fallsTo(part) && unlessDamaged(members.name(), true, () -> file = members.unpack())) {
                    StoredFile member = requireNonNull(file);
                    reportPlace(member.toString());
                    parse(member, 0, member.size(), format, records, bytes -> {});
                    progress.accept(Math.max(0, Math.min(members.position(), part.to()) - part.from()));
                    leaveFile();
                }
            }
        }
    }

    private <T> void parse(
            StoredFile stored, long partFrom, long partTo, Format<T> format, Records<T> records, LongConsumer progress)
            throws Exception {
        file = stored;
        boolean whole = partTo - partFrom == stored.size();
        if (whole
                && options.skipsDamaged()
                && !unlessDamaged(stored.toString(), true, () -> OpenSource.checkSound(resources, stored))) {
            return;
        }
        Purpose purpose = whole ? Purpose.READ_WHOLE : Purpose.READ_PART;
        try (OpenSource open = new OpenSource(resources, stored, format.content(), options, purpose)) {
            source = open;
            readingFormat = format;
            open.countLines(!sampling);
            String lookalike = open.isParquet() && !format.readsParquet() ? Lookalikes.PARQUET : open.lookalike();
            if (lookalike != null && partFrom == 0 && reports) {
                resources.counters().named(lookalike).increment();
            }
            long from = boundary(open, format, partFrom, true);
            long to = partTo == stored.size() ? open.end() : boundary(open, format, partTo, false);
            sliceBytesRead = 0;
            open.observe(count -> progress.accept(Math.min(partTo - partFrom, sliceBytesRead += count)));
            if (from < to || whole) {
                format.read(open, from, to, records);
            }
        }
    }

    /** Returns false if a step found a file damaged and the job skips such files, which it lists if told to. */
    private boolean unlessDamaged(String name, boolean list, IORunnable step) {
        return orFail(name, () -> {
            try {
                step.run();
                return true;
            } catch (DamagedDataException e) {
                if (!options.skipsDamaged()) {
                    throw e;
                }
                if (list && reports) {
                    badRecords.skipFile(name, LocalFiles.reason(e));
                }
                return false;
            }
        });
    }

    private <R> R orFail(String name, IOSupplier<R> step) {
        try {
            return step.get();
        } catch (IOException e) {
            throw resources.fatal(ReadFailures.of(name, e));
        }
    }

    private void leaveFile() throws IOException {
        StoredFile left = file;
        file = null;
        source = null;
        if (left != null) {
            left.deleteCopy();
        }
    }

    private long boundary(OpenSource open, Format<?> format, long position, boolean start) throws IOException {
        if (position <= open.start()) {
            return open.start();
        }
        if (position >= open.end()) {
            return open.end();
        }
        return sampling ? format.likelyBoundary(open, position, start) : format.boundary(open, position);
    }

    private void skip(long at, String cause) {
        if (!reports) {
            return;
        }
        String file = String.valueOf(this.file);
        String described = described(at);
        try {
            badRecords.skip(
                    () -> place(at), at < 0 ? file : described != null ? described : file + ", byte " + at, cause);
        } catch (RuntimeException e) {
            throw resources.fatal(e);
        }
    }

    private void reportPlace(String place) {
        if (!beside) {
            resources.control().reportPlace(place);
        }
    }

    private @Nullable String described(long at) {
        String record = readingFormat == null || at < 0 ? null : readingFormat.describe(at);
        return record == null || source == null ? null : source.place(record);
    }

    private String place(long at) {
        if (source != null && at >= 0) {
            String described = described(at);
            return described != null ? described : source.place(at);
        }
        if (slice == null) {
            return "A record";
        }
        return file != null && slice.file().members() != null ? file.toString() : slice.describe();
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
