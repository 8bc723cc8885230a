package dev.fanfold.table.read;

import dev.fanfold.api.Counter;
import dev.fanfold.api.InputFile;
import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.query.Query;
import dev.fanfold.table.value.Messages;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads blocks of JSON Lines that a job's step has made, as batches of one file that has no name. */
public final class RowBlocks {
    private static final String NAME = "The job's result";

    private final BatchFormat format;
    private final Consumer<String> badRows;

    /** Takes counters as {@link BatchFormat} does, and where to say why a row is bad. */
    public RowBlocks(Query query, @Nullable Function<String, Counter> counters, Consumer<String> badRows) {
        Table json = query.table().withFormat(Table.Format.JSONL).withSparse(true);
        Query asked = new Query(json, query.where(), query.select(), query.wholeRows());
        this.format = new BatchFormat(() -> asked, counters);
        this.badRows = badRows;
    }

    /** Passes on the rows of whole lines, in batches that are not empty. */
    public void read(Text lines, Consumer<Batch> action) {
        try {
            parse(lines, action);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException("Rows in memory could not be read.", e);
        }
    }

    private void parse(Text lines, Consumer<Batch> action) throws Exception {
        format.read(new Block(lines), 0, lines.length(), new Records<>() {
            @Override
            public void accept(Batch batch, long offset) {
                if (batch.size() > 0) {
                    action.accept(batch);
                }
            }

            @Override
            public void reject(long offset, String cause) {
                badRows.accept(cause);
            }
        });
    }

    private record Block(Text lines) implements Source, InputFile {
        @Override
        public InputFile file() {
            return this;
        }

        @Override
        public long start() {
            return 0;
        }

        @Override
        public long end() {
            return lines.length();
        }

        @Override
        public boolean isParquet() {
            return false;
        }

        /** The rows are in memory already, so none is too long. */
        @Override
        public int maxRecordBytes() {
            return Integer.MAX_VALUE;
        }

        @Override
        public InputStream open(long from, long to) {
            return new ByteArrayInputStream(
                    lines.array(), lines.offset() + (int) from, (int) (Math.min(to, end()) - from));
        }

        @Override
        public String place(long offset) {
            return NAME;
        }

        @Override
        public RuntimeException tooLong(long offset) {
            return Messages.failure(this, "a row is too long for any buffer.");
        }

        @Override
        public Text name() {
            return Text.of(NAME);
        }

        @Override
        public URI location() {
            return URI.create("");
        }

        @Override
        public int ordinal() {
            return -1;
        }

        @Override
        public InputStream open() {
            return open(0, end());
        }

        @Override
        public Path localPath() throws IOException {
            throw new IOException(NAME + " is in no file.");
        }
    }
}
