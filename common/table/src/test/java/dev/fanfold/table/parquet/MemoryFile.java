package dev.fanfold.table.parquet;

import dev.fanfold.api.InputFile;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Scalars;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;

/** A Parquet file in memory, which counts what is read from it. */
final class MemoryFile implements Source, InputFile {
    final byte[] bytes;
    int maxRecordBytes = 64 << 20;
    long bytesRead;
    int requests;

    MemoryFile(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Writes columns of texts, in which null stands for itself. */
    static MemoryFile of(List<Field> fields, List<List<String>> texts) throws IOException {
        List<Column> columns = new ArrayList<>();
        for (Field field : fields) {
            columns.add(column(field, texts.get(columns.size())));
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (ParquetWriter writer = new ParquetWriter(out, fields, "", 1 << 20)) {
            writer.write(columns, 0, texts.get(0).size());
            writer.finish();
        }
        return new MemoryFile(out.toByteArray());
    }

    static MemoryFile of(Field field, String... texts) throws IOException {
        return of(List.of(field), List.of(Arrays.asList(texts)));
    }

    static Column column(Field field, List<String> texts) {
        Column column = new Column().reset(field.type(), texts.size());
        for (int i = 0; i < texts.size(); i++) {
            String text = texts.get(i);
            if (text != null && field.type().isFixed()) {
                column.longs()[i] = Scalars.parse(field.type(), text);
            } else if (text != null) {
                column.builder().append(text);
            }
            column.end(i, text == null ? Column.NULL : field.type().valueKind());
        }
        return column;
    }

    static List<String> texts(Column column) {
        Column text = Scalars.asText(column, new Column());
        List<String> texts = new ArrayList<>();
        for (int i = 0; i < text.size(); i++) {
            texts.add(text.isNull(i) ? null : text.get(i, new Text()).toString());
        }
        return texts;
    }

    List<Field> fields() throws IOException {
        return ParquetFile.open(this).fields();
    }

    ParquetRows rows() throws IOException {
        return ParquetFile.open(this).rows(this, 0, end());
    }

    List<String> texts(String... path) throws IOException {
        return texts(rows(), List.of(path));
    }

    static List<String> texts(ParquetRows rows, List<String> path) throws IOException {
        List<String> texts = new ArrayList<>();
        Column column = new Column();
        while (rows.next() > 0) {
            rows.read(path, column);
            texts.addAll(texts(column));
        }
        return texts;
    }

    List<List<String>> columns() throws IOException {
        List<List<String>> columns = new ArrayList<>();
        ParquetFile file = ParquetFile.open(this);
        for (Field field : file.fields()) {
            columns.add(texts(file.rows(this, 0, end()), List.of(field.name())));
        }
        return columns;
    }

    /** Writes its rows again, in calls that a seed cuts. */
    MemoryFile copy(String compression, long rowGroupBytes, long seed) throws IOException {
        Random random = new Random(seed);
        List<Field> fields = fields();
        List<Column> columns = Stream.generate(Column::new).limit(fields.size()).toList();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (ParquetWriter writer = new ParquetWriter(out, fields, compression, rowGroupBytes)) {
            ParquetRows rows = rows();
            for (int count; (count = rows.next()) > 0; ) {
                for (int i = 0; i < fields.size(); i++) {
                    rows.read(List.of(fields.get(i).name()), columns.get(i));
                }
                int cut = random.nextInt(count + 1);
                writer.write(columns, 0, cut);
                writer.write(columns, cut, count);
            }
            writer.finish();
        }
        return new MemoryFile(out.toByteArray());
    }

    /** Returns a file of some pages, which start with the magic bytes, and a footer. */
    static MemoryFile of(byte[] pages, FileMetaData footer) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(pages);
        Util.writeFileMetaData(footer, out);
        ByteBuffer trailer = ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN);
        out.write(trailer.putInt(out.size() - pages.length).putInt(Footer.MAGIC).array());
        return new MemoryFile(out.toByteArray());
    }

    FileMetaData footer() throws IOException {
        return Util.readFileMetaData(new ByteArrayInputStream(bytes, footerStart(), bytes.length));
    }

    MemoryFile withFooter(Consumer<FileMetaData> change) throws IOException {
        FileMetaData footer = footer();
        change.accept(footer);
        return of(Arrays.copyOf(bytes, footerStart()), footer);
    }

    private int footerStart() {
        return bytes.length - 8 - Buffer.getInt(bytes, bytes.length - 8);
    }

    @Override
    public InputStream open(long from, long to) {
        requests++;
        bytesRead += to - from;
        return new ByteArrayInputStream(bytes, (int) from, (int) (to - from));
    }

    @Override
    public InputStream open() {
        return open(0, end());
    }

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
        return bytes.length;
    }

    @Override
    public boolean isParquet() {
        return true;
    }

    @Override
    public int maxRecordBytes() {
        return maxRecordBytes;
    }

    @Override
    public String place(long offset) {
        throw new UnsupportedOperationException();
    }

    @Override
    public RuntimeException tooLong(long offset) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Text name() {
        return Text.of("t.parquet");
    }

    @Override
    public URI location() {
        throw new UnsupportedOperationException();
    }

    @Override
    public int ordinal() {
        return 0;
    }

    @Override
    public Path localPath() {
        throw new UnsupportedOperationException();
    }
}
