package dev.fanfold.jobs.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.Flow;
import dev.fanfold.api.Job;
import dev.fanfold.api.Output;
import dev.fanfold.api.Text;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.runtime.local.LocalJob;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a Java job writes is read back unchanged, by a job and by DuckDB. */
@SuppressWarnings("ArrayRecordComponent")
class RecordRoundTripTest {
    private static final int EFFORT = Integer.getInteger("fanfold.fuzz", 1);

    enum Level {
        low,
        LOW,
        NA
    }

    record Flat(
            String text,
            Text bytesOfText,
            Character letter,
            byte[] data,
            Boolean flag,
            Byte tiny,
            Short small,
            Integer count,
            Long big,
            Float single,
            Double real,
            BigInteger huge,
            BigDecimal price,
            Level level,
            UUID id,
            LocalDate day,
            LocalTime clock,
            LocalDateTime local,
            OffsetDateTime zoned,
            Instant instant,
            Optional<String> note,
            Optional<Double> score) {}

    record Primitives(
            boolean flag, byte tiny, short small, int count, long big, float single, double real, char letter) {}

    record Nested(
            List<Flat> flats,
            Optional<Primitives> inner,
            Map<String, List<Optional<Long>>> byText,
            Map<LocalDate, Double> byDay,
            Map<Level, byte[]> byLevel,
            Map<Double, BigDecimal> byReal) {}

    record Texts(String text, String other) {}

    record Amount(String text, BigDecimal price) {}

    record OneText(String text) {}

    record OneNumber(Double real) {}

    record Keyed(String text, Optional<Double> real, Instant instant, long big) {}

    record Usual(String text, Long big, Double real, Boolean flag, LocalDate day, UUID id) {}

    @TempDir
    Path directory;

    private int runs;

    @ParameterizedTest
    @ValueSource(strings = {"csv", "tsv", "jsonl", "parquet"})
    void everyTypeComesBackUnchanged(String format) {
        for (int seed = 0; seed < EFFORT; seed++) {
            RandomRecords random = new RandomRecords(seed);
            check(format, Flat.class, random.list(Flat.class, 200));
            check(format, Primitives.class, random.list(Primitives.class, 50));
            if (!format.endsWith("sv")) {
                check(format, Nested.class, random.list(Nested.class, 50));
            }
        }
    }

    /** Tiny parts make many heads of files, and a head is where a reader guesses. */
    @ParameterizedTest
    @ValueSource(strings = {"csv", "tsv"})
    void noRowIsTakenForAnythingButData(String format) {
        for (int seed = 0; seed < EFFORT; seed++) {
            RandomRecords random = new RandomRecords(seed);
            List<Texts> texts = random.list(Texts.class, 120);
            texts.add(new Texts("text", "other"));
            check(format, Texts.class, texts, 60L);
            List<Amount> amounts = random.list(Amount.class, 40);
            amounts.addAll(
                    0, List.of(new Amount("a", new BigDecimal("500")), new Amount("Total", new BigDecimal("500"))));
            check(format, Amount.class, amounts, 40L);
            check(format, OneText.class, random.list(OneText.class, 80), 30L);
            check(format, OneNumber.class, random.list(OneNumber.class, 20), 30L);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "tsv", "jsonl", "parquet"})
    void partitionsComeBackAsComponents(String format) {
        List<Keyed> records = new RandomRecords(format.hashCode()).list(Keyed.class, 8 * EFFORT);
        for (String text : List.of("..", "", "a/b", "NULL", " x ")) {
            records.add(new Keyed(text, Optional.of(Double.NaN), Instant.EPOCH, 1));
        }
        Path out = write(output(format, Keyed.class).partitionedBy("text", "real"), records, null);

        assertThat(read(format, Keyed.class, out))
                .containsExactlyInAnyOrderElementsOf(
                        records.stream().map(RandomRecords::spell).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "tsv", "jsonl", "parquet"})
    void duckDbReadsTheSameValues(String format) throws SQLException {
        List<Usual> records = new RandomRecords(2).list(Usual.class, 200);
        String files = "'" + write(output(format, Usual.class), records, null) + "/mr-out-*'";
        String columns =
                "columns = {text: 'VARCHAR', big: 'BIGINT', real: 'DOUBLE', flag: 'BOOLEAN', day: 'VARCHAR', id: 'UUID'}";
        String source = switch (format) {
            case "parquet" -> "read_parquet(" + files + ")";
            case "jsonl" -> "read_json(" + files + ", " + columns + ")";
            default ->
                "read_csv(" + files + ", auto_detect = false, header = true, allow_quoted_nulls = false, quote = '\"',"
                        + " escape = '\"', delim = '" + (format.equals("tsv") ? "\t" : ",") + "', " + columns + ")";
        };
        // DuckDB reads no plus sign before a year.
        String day = "ltrim(day::VARCHAR, '+')::DATE - DATE '1970-01-01'";

        try (Duck duck = new Duck()) {
            List<String> seen = new ArrayList<>();
            for (String row : duck.rows("SELECT real, big, flag, " + day + " AS days, id, text FROM " + source)) {
                String real = row.substring(0, row.indexOf('|'));
                String spelt = real.replace("inf", "Infinity").replace("nan", "NaN");
                seen.add((real.equals("<null>") ? real : Double.valueOf(spelt)) + row.substring(real.length()));
            }
            assertThat(seen)
                    .containsExactlyElementsOf(
                            records.stream().map(RecordRoundTripTest::bars).toList());
        }
    }

    record Line(String sku, BigDecimal price) {}

    record Order(LocalDateTime placed, byte[] data, List<Line> lines, Map<String, Integer> counts, String shop) {}

    @Test
    void duckDbSeesTypesAndPartitionsInParquet() throws SQLException {
        Order order = new Order(
                LocalDateTime.parse("2027-01-02T03:04:05.123456789"),
                new byte[] {0, -1},
                List.of(new Line("a", new BigDecimal("1.5"))),
                Map.of("k", 7),
                "a/b");
        Path out = write(Output.parquet(Order.class).withScale(2).partitionedBy("shop"), List.of(order), null);

        try (Duck duck = new Duck()) {
            assertThat(duck.rows("SELECT *, typeof(lines[1].price) AS kind FROM '" + out + "/*/*.parquet'"))
                    .containsExactly(
                            "2027-01-02 03:04:05.123456789|\\x00\\xFF|[{'sku': a, 'price': 1.50}]|{k=7}|a/b|DECIMAL(38,2)");
        }
    }

    private static String bars(Usual row) {
        Long day = row.day() == null ? null : row.day().toEpochDay();
        return String.join(
                "|",
                Stream.of(row.real(), row.big(), row.flag(), day, row.id(), row.text())
                        .map(value -> Objects.toString(value, "<null>"))
                        .toList());
    }

    private <R extends Record> void check(String format, Class<R> type, List<R> records) {
        check(format, type, records, null);
    }

    private <R extends Record> void check(String format, Class<R> type, List<R> records, @Nullable Long partBytes) {
        assertThat(read(format, type, write(output(format, type), records, partBytes)))
                .containsExactlyElementsOf(
                        records.stream().map(RandomRecords::spell).toList());
    }

    static <R extends Record> Output<R> output(String format, Class<R> type) {
        return switch (format) {
            case "csv" -> Output.csv(type);
            case "tsv" -> Output.tsv(type);
            case "jsonl" -> Output.jsonLines(type);
            default -> Output.parquet(type);
        };
    }

    private <R extends Record> Path write(Output<R> output, List<R> records, @Nullable Long partBytes) {
        Path out = directory.resolve("out" + runs++);
        LocalJob.Result result = LocalJob.of(plan -> plan.lines()
                        .map(output.type(), (line, rows) -> records.forEach(rows::emit))
                        .write(output))
                .text("go")
                .output(new OutputSpec(
                        URI.create(out.toUri() + "/"), false, false, OutputSpec.Compression.NONE, partBytes))
                .run();
        assertThat(result.lines()).isEmpty();
        return out;
    }

    private static <R extends Record> List<String> read(String format, Class<R> type, Path input) {
        Job job = plan -> {
            Flow<R> records = switch (format) {
                case "jsonl" -> plan.jsonLines(type);
                case "parquet" -> plan.parquet(type);
                default -> plan.csv(type);
            };
            records.map(record -> HexFormat.of()
                            .formatHex(Text.of(RandomRecords.spell(record)).toByteArray()))
                    .write();
        };
        return LocalJob.of(job).input(input).splitSize(20_000).run().lines().stream()
                .map(line -> Text.of(HexFormat.of().parseHex(line)).toString())
                .toList();
    }
}
