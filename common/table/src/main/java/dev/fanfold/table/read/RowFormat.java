package dev.fanfold.table.read;

import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.batch.Batch;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Gives the rows of batches one at a time, each as whatever a reader makes of it. */
public final class RowFormat<T> implements Format<T> {
    private final Format<Batch> batches;
    private final Reader<T> reader;

    /** Makes records of a batch's rows. */
    public interface Reader<T> {
        /** Loads what the rows need. It may reject some. */
        void start(Batch batch);

        /** Returns a row's record, which may be borrowed, or null after rejecting the row to {@code records}. */
        @Nullable
        T read(int index, long offset, Records<T> records) throws Exception;
    }

    public RowFormat(Format<Batch> batches, Reader<T> reader) {
        this.batches = batches;
        this.reader = reader;
    }

    @Override
    public Content content() {
        return batches.content();
    }

    @Override
    public boolean readsParquet() {
        return batches.readsParquet();
    }

    @Override
    public long boundary(Source source, long position) throws IOException {
        return batches.boundary(source, position);
    }

    @Override
    public long likelyBoundary(Source source, long position, boolean start) throws IOException {
        return batches.likelyBoundary(source, position, start);
    }

    @Override
    public @Nullable String describe(long offset) {
        return batches.describe(offset);
    }

    @Override
    public void read(Source source, long from, long to, Records<T> records) throws Exception {
        batches.read(source, from, to, new Records<>() {
            @Override
            public void accept(Batch batch, long firstOffset) throws Exception {
                reader.start(batch);
                batch.dropRejected();
                for (int i = 0; i < batch.size(); i++) {
                    long offset = batch.offset(i);
                    if (batch.pendingRejections() > 0) {
                        batch.reportRejections(offset, records);
                    }
                    T record = reader.read(i, offset, records);
                    if (record != null) {
                        records.accept(record, offset);
                    }
                }
            }

            @Override
            public void reject(long offset, String cause) {
                records.reject(offset, cause);
            }
        });
    }
}
