package dev.fanfold.engine.output;

import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.write.Parts;
import dev.fanfold.engine.flow.Output;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.OutputSpec.Compression;
import dev.fanfold.storage.output.StagedPart;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** Takes what one task of the last stage writes: plain lines for the top of the output, and tables for any folder. */
final class ResultWriter implements Output, Parts {
    private static final String NEEDS_DIRECTORY =
            "The job writes more than one stream of text, so it needs an output directory. Add -o DIR.";

    private final PartStore store;
    private final @Nullable OutputSpec directory;
    private final boolean writesHeaders;
    private final Compression compression;
    private final long partBytes;
    private final TextParts plain;
    private boolean writesTables;

    /** The table of a stream, which has one part for each task. */
    private @Nullable TextParts streamed;

    /** Passes from each folder to the next, so that it need not grow again. */
    private @Nullable TextBuilder spareBuffer;

    private int unfinished;

    ResultWriter(@Nullable OutputSpec spec, int task, PartStore store, @Nullable String header) {
        this.store = store;
        this.directory = spec;
        this.writesHeaders = spec != null || task == 0;
        this.compression = spec == null ? Compression.NONE : spec.compression();
        this.partBytes = spec == null || spec.partBytes() == null ? Long.MAX_VALUE : spec.partBytes();
        this.plain = text("", "", header);
    }

    @Override
    public TextBuilder buffer() {
        return plain.buffer();
    }

    @Override
    public void endLine() {
        plain.endLine();
    }

    @Override
    public void endRaw() {
        plain.endRaw();
    }

    @Override
    public Parts parts() {
        writesTables = true;
        return this;
    }

    @Override
    public boolean isStream() {
        return directory == null;
    }

    @Override
    public long partBytes() {
        return partBytes;
    }

    @Override
    public String compression() {
        return compression == Compression.NONE ? "" : compression.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public Lines lines(String folder, String suffix, @Nullable String header) {
        Folders.checkSuffix(suffix);
        if (directory != null || !folder.isEmpty()) {
            return new FolderLines(text(encode(folder), suffix, header));
        }
        if (streamed == null) {
            streamed = text("", suffix, header);
        }
        return new FolderLines(streamed);
    }

    @Override
    public Binary binary(String folder, String suffix) {
        Folders.checkSuffix(suffix);
        try {
            return new BinaryPart(store.start(encode(folder), suffix, Compression.NONE));
        } catch (IOException e) {
            throw store.failure(e);
        }
    }

    /** Stores the text that is still open, and returns all parts, whose names start with the stem. */
    List<StagedPart> finish(String stem) throws IOException {
        if (unfinished > 0) {
            throw new IllegalStateException("The job left " + unfinished + " of its outputs unfinished.");
        }
        if (streamed != null && plain.hasText()) {
            throw new UsageException(NEEDS_DIRECTORY);
        }
        if (streamed != null) {
            streamed.finish();
        }
        if (plain.hasText() || !writesTables || (directory == null && streamed == null)) {
            plain.finish();
        }
        return store.finish(stem, partBytes != Long.MAX_VALUE);
    }

    private String encode(String folder) {
        if (directory == null) {
            throw new UsageException(NEEDS_DIRECTORY);
        }
        return Folders.encode(folder, directory.directory());
    }

    private TextParts text(String folder, String suffix, @Nullable String header) {
        TextBuilder buffer = spareBuffer == null ? new TextBuilder() : spareBuffer;
        spareBuffer = null;
        return new TextParts(store, folder, suffix, writesHeaders ? header : null, compression, partBytes, buffer);
    }

    private final class FolderLines implements Lines {
        private @Nullable TextParts text;

        FolderLines(TextParts text) {
            this.text = text;
            unfinished++;
        }

        @Override
        public TextBuilder buffer() {
            return open().buffer();
        }

        @Override
        public void endLine() {
            open().endLine();
        }

        @Override
        public void endBlock() {
            open().endRaw();
        }

        @Override
        public void changeSuffix(String suffix) {
            Folders.checkSuffix(suffix);
            open().changeSuffix(suffix);
        }

        @Override
        public void finish() {
            TextParts finished = open();
            if (directory != null) {
                finished.finish();
                spareBuffer = finished.buffer();
            }
            text = null;
            unfinished--;
        }

        private TextParts open() {
            if (text == null) {
                throw new IllegalStateException("The folder is finished, and takes no more.");
            }
            return text;
        }
    }

    private final class BinaryPart extends OutputStream implements Binary {
        private final PartStore.Part part;

        BinaryPart(PartStore.Part part) {
            this.part = part;
            unfinished++;
        }

        @Override
        public OutputStream stream() {
            return this;
        }

        @Override
        public void write(int oneByte) {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            try {
                part.writer().write(bytes, offset, length);
            } catch (IOException e) {
                throw store.failure(e);
            }
        }

        @Override
        public void finish(long records) {
            try {
                part.finish(records);
            } catch (IOException e) {
                throw store.failure(e);
            }
            unfinished--;
        }
    }
}
