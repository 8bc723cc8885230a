package dev.fanfold.jobs.rows;

import static dev.fanfold.jobs.rows.Runs.failure;
import static dev.fanfold.jobs.rows.Runs.job;
import static dev.fanfold.jobs.rows.Runs.text;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Flow;
import dev.fanfold.api.Job;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.Pair;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.runtime.local.LocalJob;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.plan.JsonRows;
import dev.fanfold.table.plan.LooseRows;
import dev.fanfold.table.plan.OutputChoice;
import dev.fanfold.table.plan.TableInput;
import dev.fanfold.table.query.Query;
import dev.fanfold.table.write.OutputFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows on their way to a step as JSON objects, and from one without declared columns. */
class LooseRowsTest {
    @TempDir
    Path directory;

    private int outputs;

    @Test
    void rowsOfTextFilesAreNotGuessed() {
        String json = "{ \"a\" : NaN, \"n\":1.50 }\n";

        assertThat(text(() -> asJson().text(json))).isEqualTo(json);
        assertThat(text(() -> asJson("n", "a").text(json))).isEqualTo("{\"n\":1.50,\"a\":null}\n");
        assertThat(text(() -> asJson().text("Name;n\nann;1,50\n;2,25\n")))
                .isEqualTo("{\"Name\":\"ann\",\"n\":\"1.50\"}\n{\"Name\":\"\",\"n\":\"2.25\"}\n");
        assertThat(text(() -> asJson().file("y=7/a.jsonl", "{\"a\":1}\n{\"b\":[2]}\n")))
                .isEqualTo("{\"a\":1,\"y\":\"7\"}\n{\"b\":[2],\"y\":\"7\"}\n");
    }

    @Test
    void aRowHasAFieldPastTheHeaderOnlyIfItHoldsSomething() {
        Table ragged = Table.of(List.of()).withRagged(true);

        assertThat(text(() -> asJson(ragged, List.of()).text("a,b\n1,2\n3\n4,5,6\n")))
                .startsWith("{\"a\":\"1\",\"b\":\"2\"}\n{\"a\":\"3\",\"b\":\"\"}\n{\"a\":\"4\",\"b\":\"5\",")
                .endsWith(":\"6\"}\n");
    }

    @Test
    void parquetKeepsItsTypesAndNamesItsRows() throws SQLException {
        Path file = directory.resolve("a.parquet");
        try (Duck duck = new Duck()) {
            duck.copy(
                    "SELECT 1 i, 1.50::DECIMAL(9,2) d, 2.5::DECIMAL(30,1) w, 'nan'::DOUBLE f, DATE '2020-01-02' t, NULL::VARCHAR s",
                    file);
        }
        Job places = plan -> batches(plan, Table.of(List.of()), List.of())
                .filter(batch -> batch.size() > 0)
                .map(batch -> batch.place(batch.size() - 1))
                .write();

        assertThat(asJson().input(file).run().text())
                .isEqualTo("{\"i\":1,\"d\":\"1.50\",\"w\":\"2.5\",\"f\":NaN,\"t\":\"2020-01-02\",\"s\":null}\n");
        assertThat(LocalJob.of(places)
                        .input(file)
                        .file("b.csv", "a,b\n1,2\n3,4\n")
                        .run()
                        .lines())
                .containsExactly(file + ", row 1", "b.csv, line 3 (byte 8)");
    }

    @Test
    void partsThatHoldRowsAreJsonLines() throws IOException {
        String many = "0 line\n".repeat(50_000);
        Path out = write(routing(null).text(many + "0 {}\n1 text\n2 x\n2 {\"a\":NaN}\n"));

        assertThat(parts(out))
                .isEqualTo(Map.of(
                        "mr-out-0.jsonl", many.replace("0 ", "") + "{}\n",
                        "one/mr-out-0", "text\n",
                        "two/mr-out-0.jsonl", "x\n{\"a\":NaN}\n"));
    }

    @ParameterizedTest
    @CsvSource({"CSV,", "PARQUET,", "JSONL,k", "TSV,length(k)", "PARQUET,k"})
    void tablesAreThoseOfConvert(OutputFormat format, String partition) throws IOException {
        StringBuilder rows = new StringBuilder();
        for (int i = 0; i < 3000; i++) {
            rows.append("{\"id\": " + i + ", \"k\": \"k" + i % 3 + "\", \"n\": " + (i == 2900 ? "0.5" : i)
                    + (i % 1000 == 999 ? ", \"late" + (3000 - i) + "\": {\"x\": [1]}, \"no\": NaN}\n" : "}\n"));
        }
        String input = rows.toString().replaceAll("(?m)^(?=.)", "1 ") + "0 a\n2 {\"k\": \"k0\", \"z\": 1}\n0 b\n";
        String[] partitions = partition == null ? new String[0] : new String[] {partition};
        LocalJob convert = job("convert", "output-format=" + format.suffix().substring(1));
        Stream.of(partitions).forEach(name -> convert.param("partition-by", name));

        Path expected = write(convert.text(rows.toString()));
        Path whole = write(routing(format, partitions).text(input));
        Path cut =
                write(routing(format, partitions).text(input).splitSize(15_000).reducers(3));

        assertThat(parts(whole.resolve("one"))).isNotEmpty().isEqualTo(parts(expected));
        assertThat(parts(whole)).containsEntry("mr-out-0", "a\nb\n");
        assertThat(parts(cut.resolve("one")).keySet()).anyMatch(name -> name.contains("mr-out-2"));
        assertThat(job("convert", "output-format=jsonl")
                        .input(cut.resolve("one"))
                        .run()
                        .text())
                .isEqualTo(job("convert", "output-format=jsonl")
                        .input(expected)
                        .run()
                        .text());
    }

    @Test
    void aStepAfterAShuffleRunsOnceAndFinishes() {
        Job counts = plan -> LooseRows.write(
                plan,
                plan.lines()
                        .mapToLong(Codec.STRING, (line, out) -> out.emit(line, 1))
                        .combine(Long::sum)
                        .entries(),
                List.of(),
                new OutputChoice(OutputFormat.CSV, List.of(), false),
                new Mapper<Pair<String, Long>, LooseRows.Sink>() {
                    @Override
                    public void map(Pair<String, Long> pair, LooseRows.Sink out) {
                        plan.counter("calls").increment();
                        out.rows(0, Text.of("{\"" + pair.key() + "\":" + pair.value() + "}\n"));
                    }

                    @Override
                    public void finish(LooseRows.Sink out) {
                        out.rows(0, Text.of("{\"end\":true}\n"));
                    }
                });

        LocalJob.Result result = LocalJob.of(counts).text("b\na\nb\n").run();

        assertThat(result.text()).isEqualTo("a,b,end\n1,,\n,2,\n,,true\n");
        assertThat(result.counter("calls")).isEqualTo(2);
    }

    @Test
    void whatNoTableCanHoldIsRefused() {
        String mixed = "1 {\"a\":1}\n1 a line of text\n";
        String half = "0 {\"a\":\"\\udc80\"}\n0 {\"a\":\"b\"}\n";

        assertThat(failure(routing(OutputFormat.CSV).text(mixed).output(next())))
                .contains("both rows and plain lines to the output 'one'");
        assertThat(failure(routing(OutputFormat.CSV).text(mixed).splitSize(5).output(next())))
                .contains("both rows and plain lines to the output 'one'");
        assertThat(failure(routing(null, "b").text("0 {\"a\":1}\n").output(next())))
                .contains("No row of the main output has the field 'b'");
        assertThat(failure(routing(OutputFormat.CSV).text(half).output(next())))
                .contains("a row of the main output", "half of a surrogate pair");
        assertThat(failure(routing(null).text("0 a\n"))).contains("Add -o DIR");
    }

    private static Flow<Batch> batches(Plan plan, Table table, List<String> select) {
        return new TableInput(plan, Hooks.MAIN, () -> new Query(table, List.of(), select, select.isEmpty())).batches();
    }

    private static LocalJob asJson(String... select) {
        return asJson(Table.of(List.of()), List.of(select));
    }

    private static LocalJob asJson(Table table, List<String> select) {
        return LocalJob.of(plan -> {
            JsonRows rows = new JsonRows();
            OutputChoice usual = new OutputChoice(null, List.of(), false);
            LooseRows.write(plan, batches(plan, table, select), List.of(), usual, (batch, out) -> {
                rows.start(batch);
                for (int i = 0; i < batch.size(); i++) {
                    out.rows(0, Text.of(rows.row(i) + "\n"));
                }
            });
        });
    }

    /** Each line of the job's input is an output's number, a space, and a row or a line for it. */
    private static LocalJob routing(OutputFormat format, String... partitions) {
        OutputChoice choice = new OutputChoice(format, List.of(partitions), false);
        return LocalJob.of(plan -> LooseRows.write(plan, plan.lines(), List.of("one", "two"), choice, (line, out) -> {
            Text rest = Text.of(line.substring(2) + "\n");
            if (rest.byteAt(0) == '{') {
                out.rows(line.charAt(0) - '0', rest);
            } else {
                out.lines(line.charAt(0) - '0', rest);
            }
        }));
    }

    private Path next() {
        return directory.resolve("out" + outputs++);
    }

    private Path write(LocalJob job) {
        Path out = next();
        assertThat(job.output(out).run().text()).isEmpty();
        return out;
    }

    private static Map<String, String> parts(Path folder) throws IOException {
        Map<String, String> parts = new TreeMap<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.toList()) {
                if (file.getFileName().toString().startsWith("mr-out-")) {
                    parts.put(folder.relativize(file).toString(), Files.readString(file, ISO_8859_1));
                }
            }
        }
        return parts;
    }
}
