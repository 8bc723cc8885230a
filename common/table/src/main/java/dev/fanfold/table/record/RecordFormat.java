package dev.fanfold.table.record;

import dev.fanfold.api.Counter;
import dev.fanfold.api.Table;
import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.query.Query;
import dev.fanfold.table.read.BatchFormat;
import dev.fanfold.table.read.OwnParts;
import dev.fanfold.table.read.RowFormat;
import dev.fanfold.table.write.OutputFormat;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads tables into a job's records: other people's files as they were likely meant, and Fanfold's parts exactly. */
public final class RecordFormat<R extends Record> implements Format<R> {
    private final Format<R> foreign;
    private final Format<R> own;
    private final Format<R> ownTsv;
    private Format<R> current;

    public RecordFormat(Class<R> javaClass, Table options, Function<String, Counter> counters) {
        RecordType type = RecordType.of(javaClass);
        if (options.format() == Table.Format.CSV || options.format() == Table.Format.TSV) {
            type.requireFlat();
        }
        foreign = format(javaClass, type, options, false, counters);
        Table pinned = OwnParts.withoutGuesses(options);
        own = format(javaClass, type, pinned, true, counters);
        ownTsv = format(javaClass, type, tabbed(pinned), true, counters);
        current = foreign;
    }

    /** Between tabs, a column of texts such as {@code 4,50} would otherwise decide the numbers' decimal mark. */
    private static Table tabbed(Table options) {
        Table tabbed = options.format() == Table.Format.CSV ? options.withFormat(Table.Format.TSV) : options;
        return options.decimalMark() == Table.DecimalMark.AUTO
                ? tabbed.withDecimalMark(Table.DecimalMark.POINT)
                : tabbed;
    }

    /** The query is sparse, since the reader knows which of its columns a file may lack. */
    private static <R extends Record> Format<R> format(
            Class<R> javaClass, RecordType type, Table options, boolean ownPart, Function<String, Counter> counters) {
        Query query = Query.of(
                options.withColumns(type.names()).withNumbers(List.of()).withSparse(true));
        return new RowFormat<>(
                new BatchFormat(() -> query, counters), new RecordReader<>(javaClass, type, options, ownPart));
    }

    @Override
    public Content content() {
        return current.content();
    }

    @Override
    public boolean readsParquet() {
        return current.readsParquet();
    }

    @Override
    public long boundary(Source source, long position) throws IOException {
        return formatOf(source).boundary(source, position);
    }

    @Override
    public long likelyBoundary(Source source, long position, boolean start) throws IOException {
        return formatOf(source).likelyBoundary(source, position, start);
    }

    @Override
    public @Nullable String describe(long offset) {
        return current.describe(offset);
    }

    @Override
    public void read(Source source, long from, long to, Records<R> records) throws Exception {
        formatOf(source).read(source, from, to, records);
    }

    private Format<R> formatOf(Source source) {
        OutputFormat written = OwnParts.formatOf(source.file().name());
        current = written == null ? foreign : written == OutputFormat.TSV ? ownTsv : own;
        return current;
    }
}
