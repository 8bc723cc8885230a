package dev.fanfold.table.record;

import dev.fanfold.api.Row;
import dev.fanfold.api.Table;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.read.RowFormat;
import dev.fanfold.table.read.RowView;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads CSV and TSV into a job's records, whose components name the columns. */
public final class CsvRecords<R extends Record> implements RowFormat.Reader<R> {
    private final List<Component> components = new ArrayList<>();
    private final Constructor<R> constructor;
    private final Table table;
    private final RowView view;

    public CsvRecords(Class<R> type, Table options) {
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
        table = options.withColumns(columns).withNumbers(numbers).withFormat(format);
        view = new RowView(table);
    }

    /** Returns what the records need of each file. */
    public Table table() {
        return table;
    }

    @Override
    public void start(Batch batch) {
        view.start(batch);
    }

    @Override
    public @Nullable R read(int index, long offset, Records<R> records) throws ReflectiveOperationException {
        Row row = view.at(index);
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
