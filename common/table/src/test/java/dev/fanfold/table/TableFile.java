package dev.fanfold.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Counter;
import dev.fanfold.api.InputFile;
import dev.fanfold.api.Row;
import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.api.unstable.read.Source;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** A file in memory, and a way to read it split by split as tasks would. */
final class TableFile implements Source, InputFile {
    /** How many times the property tests' usual number of cases to run. */
    static final int EFFORT = Integer.getInteger("fanfold.fuzz", 1);

    private final byte[] bytes;
    private int maxRecordBytes = 64 << 20;
    private boolean sizeKnown = true;
    long bytesRead;

    TableFile(byte[] bytes) {
        this.bytes = bytes;
    }

    TableFile(String text) {
        this(text.getBytes(UTF_8));
    }

    TableFile limit(int maxRecordBytes) {
        this.maxRecordBytes = maxRecordBytes;
        return this;
    }

    /** Makes it as a compressed file is: of unknown size, and read by one task. */
    TableFile asStream() {
        sizeKnown = false;
        return this;
    }

    /**
     * Reads each split with a format of its own, and returns the rows joined by slashes, and then what was passed over
     * or why the file was refused.
     */
    String outcome(Table table, int splitBytes) {
        Map<String, Long> counts = new TreeMap<>();
        Function<String, Counter> counters = name -> amount -> counts.merge(name, amount, Long::sum);
        try {
            List<String> rows = read(() -> TableFormats.rows(table, counters), splitBytes, row -> describe(row, table));
            StringBuilder outcome = new StringBuilder(String.join("/", rows));
            counts.forEach((name, count) -> outcome.append(" +" + count + " "
                    + name.replaceFirst("Note: (rows of )?", "").split(" ", 2)[0]));
            return outcome.toString();
        } catch (BadInputException e) {
            return "!! " + e.getMessage();
        }
    }

    /** Returns the {@link #outcome}, which must not depend on the split size. */
    String outcome(Table table) {
        String whole = outcome(table, Integer.MAX_VALUE);
        for (int split = 1; split < bytes.length; split += 1 + split / 8) {
            assertThat(outcome(table, split)).as("in splits of %d", split).isEqualTo(whole);
        }
        return whole;
    }

    /** Returns each row's values joined by bars, or "! " and why it was rejected. */
    List<String> rows(Table table) {
        return rows(table, Integer.MAX_VALUE);
    }

    List<String> rows(Table table, int splitBytes) {
        return read(TableFormats.rows(table), splitBytes, row -> describe(row, table));
    }

    <T> List<String> read(Format<T> format, int splitBytes, Function<T, String> describe) {
        return read(() -> format, splitBytes, describe);
    }

    private <T> List<String> read(Supplier<Format<T>> formats, int splitBytes, Function<T, String> describe) {
        List<String> seen = new ArrayList<>();
        Records<T> records = new Records<>() {
            @Override
            public void accept(T record, long offset) {
                seen.add(describe.apply(record));
            }

            @Override
            public void reject(long offset, String cause) {
                seen.add("! " + cause);
            }
        };
        try {
            for (long position = 0, from = 0; position < bytes.length; ) {
                Format<T> format = formats.get();
                position += splitBytes;
                long to = position >= bytes.length ? end() : format.boundary(this, position);
                if (to < from) {
                    throw new AssertionError("The boundary at " + position + " lies before an earlier one.");
                }
                if (to > from) {
                    format.read(this, from, to, records);
                }
                from = to;
            }
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new AssertionError(e);
        }
        return seen;
    }

    private static String describe(Row row, Table table) {
        List<String> values = new ArrayList<>();
        for (int i = 0; i < table.columns().size(); i++) {
            values.add(row.get(i).toString());
        }
        for (int i = 0; i < table.numbers().size(); i++) {
            BigDecimal number = row.number(i);
            values.add(number == null ? "" : number.toPlainString());
        }
        return String.join("|", values);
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
        return sizeKnown ? bytes.length : Long.MAX_VALUE;
    }

    @Override
    public boolean isParquet() {
        return Source.startsParquet(Text.of(bytes));
    }

    @Override
    public int maxRecordBytes() {
        return maxRecordBytes;
    }

    @Override
    public InputStream open(long from, long to) {
        return new ByteArrayInputStream(bytes, (int) from, (int) (Math.min(to, bytes.length) - from)) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                int count = super.read(into, offset, length);
                bytesRead += Math.max(0, count);
                return count;
            }
        };
    }

    @Override
    public String place(long offset) {
        return "table, byte " + offset;
    }

    @Override
    public RuntimeException tooLong(long offset) {
        return new BadInputException("too long at " + offset);
    }

    @Override
    public Text name() {
        return Text.of("table");
    }

    @Override
    public URI location() {
        return URI.create("file:/table");
    }

    @Override
    public int ordinal() {
        return 0;
    }

    @Override
    public InputStream open() {
        return open(0, bytes.length);
    }

    @Override
    public Path localPath() {
        throw new UnsupportedOperationException();
    }
}
