package dev.fanfold.engine.plan;

import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.input.OpenSource;
import dev.fanfold.engine.input.Reading;
import dev.fanfold.engine.input.Slice;
import dev.fanfold.engine.input.StoredFile;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.storage.archive.Archive;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** Looks into the few files that the planner may want to cut. */
record FileProbe(TaskResources resources, ReadOptions options, Reading<?> reading) {
    /** Returns whether tasks can share a file: by its records, or if it is a zip file by its members. */
    boolean canShare(Slice file) {
        boolean archive = file.file().members() != null && reading instanceof Reading.Parsed;
        return archive ? Archive.isZip(file.file().listed().name()) : canCut(file);
    }

    /** Where reading can start in the middle of a file. */
    enum Cuts {
        NOWHERE,
        AT_RECORDS,
        AT_ROW_GROUPS
    }

    private boolean canCut(Slice file) {
        return cuts(file) != Cuts.NOWHERE;
    }

    Cuts cuts(Slice file) {
        if (!(reading instanceof Reading.Parsed<?> parsed)
                || !parsed.format().splittable()
                || file.file().members() != null) {
            return Cuts.NOWHERE;
        }
        try (OpenSource source = open(file, parsed.format().content())) {
            boolean grouped = source.isParquet() && parsed.format().readsParquet();
            return !source.isSeekable() ? Cuts.NOWHERE : grouped ? Cuts.AT_ROW_GROUPS : Cuts.AT_RECORDS;
        }
    }

    /** Cuts a file after every {@code lines} lines. */
    void cutByLines(Slice file, int lines, Consumer<Slice> out) {
        if (!canCut(file)) {
            throw new RefusedException(file.describe()
                    + " cannot be cut by lines. Decompress it, and save it as UTF-8 with LF line ends.");
        }
        long from = 0;
        try (OpenSource source = open(file, Format.Content.BYTES);
                InputStream in = new BufferedInputStream(source.open(0, source.end()))) {
            long position = 0;
            for (int next, seen = 0; (next = in.read()) >= 0; ) {
                position++;
                if (next == '\n' && ++seen == lines) {
                    out.accept(file.part(from, position));
                    from = position;
                    seen = 0;
                }
            }
        } catch (IOException e) {
            throw TaskFailure.storage(e);
        }
        if (from < file.to()) {
            out.accept(file.part(from, file.to()));
        }
    }

    private OpenSource open(Slice file, Format.Content content) {
        StoredFile stored = StoredFile.unchecked(
                resources, file.file().listed(), file.file().ordinal());
        return new OpenSource(resources, stored, content, options, OpenSource.Purpose.PROBE);
    }
}
