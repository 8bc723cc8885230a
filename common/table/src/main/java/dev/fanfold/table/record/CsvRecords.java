package dev.fanfold.table.record;

import dev.fanfold.api.Counter;
import dev.fanfold.api.Row;
import dev.fanfold.api.Table;
import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.read.RowFormat;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads CSV and TSV into a job's records, whose components name the columns. */
public final class CsvRecords<R extends Record> implements Format<R> {
    private final List<Component> components = new ArrayList<>();
    private final Constructor<R> constructor;
    private final Format<Row> rows;

    public CsvRecords(Class<R> type, Table options, Function<String, Counter> counters) {
        List<String> columns = new ArrayList<>();
        List<String> numbers = new ArrayList<>();
        List<Class<?>> types = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
            components.add(new Component(component, columns, numbers));
            types.add(component.getType());
        }
        try {
            constructor = type.getDeclaredConstructor(types.toArray(new Class<?>[0]));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("Every record has a canonical constructor.", e);
        }
        constructor.setAccessible(true);
        Table.Format format = options.format() == Table.Format.AUTO ? Table.Format.CSV : options.format();
        rows = new RowFormat(options.withColumns(columns).withNumbers(numbers).withFormat(format), counters);
    }

    @Override
    public Content content() {
        return rows.content();
    }

    @Override
    public long boundary(Source source, long position) throws IOException {
        return rows.boundary(source, position);
    }

    @Override
    public long likelyBoundary(Source source, long position) throws IOException {
        return rows.likelyBoundary(source, position);
    }

    @Override
    public void read(Source source, long from, long to, Records<R> records) throws Exception {
        rows.read(source, from, to, new Records<>() {
            @Override
            public void accept(Row row, long offset) throws Exception {
                R record = create(row, offset, records);
                if (record != null) {
                    records.accept(record, offset);
                }
            }

            @Override
            public void reject(long offset, String cause) {
                records.reject(offset, cause);
            }
        });
    }

    /** Returns null after rejecting the row. */
    private @Nullable R create(Row row, long offset, Records<R> records) throws ReflectiveOperationException {
        @Nullable Object[] arguments = new Object[components.size()];
        for (int i = 0; i < arguments.length; i++) {
            try {
                arguments[i] = components.get(i).read(row);
            } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
                records.reject(offset, components.get(i).describeMismatch(row));
                return null;
            }
        }
        try {
            return constructor.newInstance(arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            records.reject(offset, constructor.getDeclaringClass().getSimpleName() + " refused it: " + e.getCause());
            return null;
        }
    }
}
