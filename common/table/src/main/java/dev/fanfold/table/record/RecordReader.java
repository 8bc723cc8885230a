package dev.fanfold.table.record;

import dev.fanfold.api.Table;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileTable;
import dev.fanfold.table.read.RowFormat;
import dev.fanfold.table.record.RecordType.Component;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a job's records of the batches of any format. The components name the columns. */
final class RecordReader<R extends Record> implements RowFormat.Reader<R> {
    private final Class<R> javaClass;
    private final RecordType type;
    private final List<String> required = new ArrayList<>();
    private final ComponentReader[] readers;
    private final @Nullable Object[] arguments;
    private @Nullable FileTable file;
    private int[] rows = {};

    RecordReader(Class<R> javaClass, RecordType type, Table options, boolean ownPart) {
        this.javaClass = javaClass;
        this.type = type;
        readers = new ComponentReader[type.components().size()];
        arguments = new Object[readers.length];
        for (int i = 0; i < readers.length; i++) {
            Component component = type.components().get(i);
            readers[i] = new ComponentReader(component, i, options, ownPart);
            if (!component.type().optional() && !options.sparse()) {
                required.add(component.name());
            }
        }
    }

    @Override
    public void start(Batch batch) {
        if (!batch.file().equals(file)) {
            for (String name : required) {
                batch.file().require(List.of(name));
            }
            file = batch.file();
        }
        rows = batch.rows();
        for (int i = 0; i < readers.length && batch.size() > 0; i++) {
            readers[i].load(batch);
        }
    }

    @Override
    public @Nullable R read(int index, long offset, Records<R> records) {
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = readers[i].take(rows[index]);
        }
        try {
            return javaClass.cast(type.make(arguments));
        } catch (Mismatch e) {
            records.reject(offset, e.reason());
            return null;
        }
    }
}
