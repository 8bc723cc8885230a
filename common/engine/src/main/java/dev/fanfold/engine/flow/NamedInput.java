package dev.fanfold.engine.flow;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Flow;
import dev.fanfold.api.Input;
import dev.fanfold.api.InputFile;
import dev.fanfold.api.Row;
import dev.fanfold.api.Split;
import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextFile;
import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.engine.input.DelimitedFormat;
import dev.fanfold.engine.input.Reading;
import dev.fanfold.engine.input.SplitFormat;
import dev.fanfold.engine.input.WholeFileFormat;
import dev.fanfold.table.TableFormats;
import java.util.List;

/** The ways to read one of a job's inputs. */
abstract class NamedInput implements Input {
    private final String name;

    NamedInput(String name) {
        this.name = name;
    }

    abstract JobDefinition job();

    @Override
    public Flow<Text> text() {
        return parsed(DelimitedFormat.lines());
    }

    @Override
    public Flow<String> lines() {
        return text().map(Codec.STRING, (line, out) -> out.emit(line.toString()));
    }

    @Override
    public Flow<Text> passages() {
        return parsed(DelimitedFormat.passages());
    }

    @Override
    public Flow<TextFile> files() {
        return parsed(new WholeFileFormat());
    }

    @Override
    public Flow<Text> rawLines() {
        return parsed(DelimitedFormat.rawLines());
    }

    @Override
    public Flow<Text> rawBlocks() {
        return parsed(DelimitedFormat.rawBlocks());
    }

    @Override
    public Flow<Split> splits() {
        return parsed(new SplitFormat());
    }

    @Override
    public Flow<InputFile> storedFiles() {
        return flow(new Reading.Unread<>(file -> file));
    }

    @Override
    public Flow<Row> rows(Table table) {
        return parsed(TableFormats.rows(table, job()::counter));
    }

    @Override
    public <R extends Record> Flow<R> csv(Class<R> type) {
        return csv(type, Table.of(List.of()));
    }

    @Override
    public <R extends Record> Flow<R> csv(Class<R> type, Table options) {
        return records(type, options.format() == Table.Format.AUTO ? options.withFormat(Table.Format.CSV) : options);
    }

    @Override
    public <R extends Record> Flow<R> jsonLines(Class<R> type) {
        return jsonLines(type, Table.of(List.of()));
    }

    @Override
    public <R extends Record> Flow<R> jsonLines(Class<R> type, Table options) {
        return records(type, options.withFormat(Table.Format.JSONL));
    }

    @Override
    public <R extends Record> Flow<R> parquet(Class<R> type) {
        return parquet(type, Table.of(List.of()));
    }

    @Override
    public <R extends Record> Flow<R> parquet(Class<R> type, Table options) {
        return records(type, options.withFormat(Table.Format.PARQUET));
    }

    <T> Flow<T> parsed(Format<T> format) {
        return flow(new Reading.Parsed<>(format));
    }

    private <R extends Record> Flow<R> records(Class<R> type, Table options) {
        return parsed(TableFormats.records(type, options, job()::counter));
    }

    private <T> Flow<T> flow(Reading<T> reading) {
        Origin origin = new Origin.FromFiles(name, reading);
        return new Steps<>(job(), origin, Steps::formatPlainly, (io, out) -> io.readInput(reading, out));
    }
}
