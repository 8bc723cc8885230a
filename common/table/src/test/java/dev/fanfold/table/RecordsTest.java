package dev.fanfold.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.api.Table;
import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.read.Format;
import java.lang.ref.WeakReference;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RecordsTest {
    private record Order(
            String userId, int count, Double weight, BigDecimal price, boolean paid, DayOfWeek day, LocalDate due) {
        Order {
            if (count < 0) {
                throw new IllegalArgumentException("a negative count");
            }
        }
    }

    private record Click(String user, long bytes, Optional<Instant> time, List<String> tags, Client client) {}

    private record Client(String country) {}

    private record Note(Optional<String> text, Optional<Long> stars) {}

    private static final String HEADER = "Day;User ID;count;weight;price;paid;due;other\n";

    @Test
    void columnsBecomeComponents() {
        String rows = "monday;ann;010;1,5;1.234,50;TRUE;2024-02-29;x\n;;1e3;;;no;;\n";

        assertThat(read(csv(Order.class), HEADER + rows))
                .containsExactly(
                        new Order(
                                        "ann",
                                        10,
                                        1.5,
                                        new BigDecimal("1234.50"),
                                        true,
                                        DayOfWeek.MONDAY,
                                        LocalDate.of(2024, 2, 29))
                                .toString(),
                        new Order("", 1000, null, null, false, null, null).toString());
        assertThat(read(csv(Note.class), "text,stars\nfine,\n,4\n"))
                .containsExactly(
                        new Note(Optional.of("fine"), Optional.empty()).toString(),
                        new Note(Optional.empty(), Optional.of(4L)).toString());
    }

    @Test
    void aValueThatDoesNotFitRejectsItsRow() {
        String rows = ";a;3000000000;;;y;;\n;a;;;;y;;\nfunday;a;1;;;y;;\n;a;1;;;y;01/02/2024;\n;a;-1;;;y;;\n";

        assertThat(read(csv(Order.class), HEADER + rows))
                .satisfiesExactly(
                        row -> assertThat(row).isEqualTo("! '3000000000' in the column 'count' cannot be read as int."),
                        row -> assertThat(row).startsWith("! the column 'count' is empty"),
                        row -> assertThat(row).startsWith("! 'funday' in the column 'day' is none of [MONDAY"),
                        row -> assertThat(row).contains("'01/02/2024'", "ISO 8601"),
                        row -> assertThat(row).contains("Order refused it", "a negative count"));
    }

    @Test
    void aComponentThatNoColumnCanFillIsRefused() {
        assertThatThrownBy(() -> csv(Click.class))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("Click.tags");
    }

    @Test
    void fieldsBecomeComponents() {
        String lines = """
                {"User":"ann","bytes":5,"time":"2024-01-02T03:04:05Z","tags":["a"],"client":{"country":"DE"},"x":1}

                {"bytes":"7"}
                {"user":"bob"}
                {"bytes":1.5}
                {"bytes":1} trailing
                null
                """;
        Optional<Instant> time = Optional.of(Instant.parse("2024-01-02T03:04:05Z"));

        assertThat(read(jsonLines(Click.class), lines))
                .satisfiesExactly(
                        row -> assertThat(row)
                                .isEqualTo(new Click("ann", 5, time, List.of("a"), new Client("DE")).toString()),
                        row -> assertThat(row).isEqualTo(new Click(null, 7, Optional.empty(), null, null).toString()),
                        row -> assertThat(row).startsWith("! the column 'bytes' is empty or missing"),
                        row -> assertThat(row).startsWith("! '1.5' in the column 'bytes'"),
                        row -> assertThat(row).startsWith("! "),
                        row -> assertThat(row).startsWith("! not valid JSON"));
    }

    @SuppressWarnings("ArrayRecordComponent")
    record Loose(Set<String> tags, Map<String, Object> rest, Instant time, byte[] data) {}

    @Test
    void jsonFromElsewhereFillsWhatJacksonBinds() {
        String line = "{\"tags\":[\"a\"],\"rest\":{\"n\":1,\"l\":[true]},\"time\":60,\"data\":\"AQI=\"}";

        assertThat(new TableFile(line)
                        .read(
                                jsonLines(Loose.class),
                                99,
                                row -> row.tags() + " " + row.rest() + " " + row.time() + Arrays.toString(row.data())))
                .containsExactly("[a] {n=1, l=[true]} 1970-01-01T00:01:00Z[1, 2]");
    }

    record Counts(long big, Integer small) {}

    @Test
    void aWholeNumberInJsonMayHaveAPointOrAnExponent() {
        String lines = """
                {"big": 9007199254740993.0, "small": 1e3}
                {"big": 5.7}
                {"big": 1, "small": 3e9}
                {"big": 1e999999999}
                """;

        assertThat(read(jsonLines(Counts.class), lines))
                .containsExactly(
                        new Counts(9007199254740993L, 1000).toString(),
                        "! '5.7' in the column 'big' cannot be read as long.",
                        "! '3e9' in the column 'small' cannot be read as Integer.",
                        "! '1e999999999' in the column 'big' is past the limit for numbers, of 1000 characters and as"
                                + " large an exponent.");
    }

    @Test
    void readingKeepsNoHoldOnAJobsClassLoader() throws Exception {
        WeakReference<ClassLoader> loader = readInOwnLoader();
        for (int round = 0; round < 10 && loader.get() != null; round++) {
            System.gc();
        }

        assertThat(loader.get()).isNull();
    }

    private static WeakReference<ClassLoader> readInOwnLoader() throws Exception {
        URL classes = Client.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
            Class<? extends Record> type =
                    loader.loadClass(Client.class.getName()).asSubclass(Record.class);
            assertThat(new TableFile("country\nDE").read(csv(type), 99, row -> "read"))
                    .containsExactly("read");
            assertThat(new TableFile("{\"country\":\"DE\"}").read(jsonLines(type), 99, row -> "read"))
                    .containsExactly("read");
            return new WeakReference<>(loader);
        }
    }

    private static <R> List<String> read(Format<R> format, String text) {
        return new TableFile(text).read(format, 7, String::valueOf);
    }

    record Score(String k, Optional<Double> score) {}

    @Test
    void pythonsNanAndRsNaAreNoValue() {
        String lines = "{\"k\":\"\\\"NaN\",\"score\":NaN}\n{\"k\":\"b\",\"score\":1,\"other\":-Infinity}\n";

        assertThat(new TableFile(lines).read(jsonLines(Score.class), 9, Score::toString))
                .containsExactly("Score[k=\"NaN, score=Optional.empty]", "Score[k=b, score=Optional[1.0]]");
        assertThat(new TableFile("k,score\nNA,NA\n").read(csv(Score.class), 9, Score::toString))
                .containsExactly("Score[k=NA, score=Optional.empty]");
    }

    @Test
    void recordsTakeATablesOptions() {
        Table options = Table.of(List.of()).withRagged(true).withNulls(List.of("-"));
        Format<Score> format = TableFormats.records(Score.class, options, name -> amount -> {});

        assertThat(new TableFile("k,score\na\nb,-\n").read(format, 99, Score::toString))
                .containsExactly("Score[k=a, score=Optional.empty]", "Score[k=b, score=Optional.empty]");
    }

    private static <R extends Record> Format<R> csv(Class<R> type) {
        return TableFormats.records(type, Table.of(List.of()).withFormat(Table.Format.CSV), name -> amount -> {});
    }

    private static <R extends Record> Format<R> jsonLines(Class<R> type) {
        return TableFormats.records(type, Table.of(List.of()).withFormat(Table.Format.JSONL), name -> amount -> {});
    }
}
