package dev.fanfold.table.read;

import dev.fanfold.api.Row;
import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.Numbers;
import dev.fanfold.table.value.Column;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One row of a batch, as a job's author sees it. */
public final class RowView implements Row, RowFormat.Reader<Row> {
    private final Column[] columns;
    private final Text[] texts;
    private final Numbers[] numbers;
    private int row;

    public RowView(Table table) {
        columns = new Column[table.columns().size()];
        texts = new Text[columns.length];
        Arrays.setAll(texts, column -> new Text());
        numbers = new Numbers[table.numbers().size()];
    }

    @Override
    public void start(Batch batch) {
        for (int i = 0; i < columns.length; i++) {
            columns[i] = batch.text(batch.column(i));
        }
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = batch.number(i);
        }
    }

    @Override
    public Row read(int index, long offset, Records<Row> records) {
        return at(index);
    }

    /** Moves to a row of the batch. */
    public Row at(int index) {
        row = index;
        return this;
    }

    @Override
    public Text get(int column) {
        return columns[column].get(row, texts[column]);
    }

    @Override
    public @Nullable BigDecimal number(int index) {
        return numbers[index].get(row);
    }

    @Override
    public int scale(int index) {
        return numbers[index].scales()[row];
    }

    @Override
    public long digits(int index) {
        return numbers[index].digits()[row];
    }
}
