package dev.fanfold.jobs.rows;

import static dev.fanfold.jobs.rows.Runs.failure;
import static dev.fanfold.jobs.rows.Runs.job;
import static dev.fanfold.jobs.rows.Runs.startedAgain;
import static dev.fanfold.jobs.rows.Runs.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.runtime.local.LocalJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConvertTest {
    /** More than a job takes its first guess from. */
    private static final int MANY = 9000;

    private static Duck duck;

    @TempDir
    Path directory;

    private int outputs;

    @BeforeAll
    static void connect() throws SQLException {
        duck = new Duck();
    }

    @AfterAll
    static void disconnect() throws SQLException {
        duck.close();
    }

    @Test
    void unchangedRowsKeepTheirBytes() {
        String csv = "\"a\";b\n\"x\";1,5\n\"two\r\nlines\";\n";
        String json = "{ \"a\" : \"\\u00e9\", \"n\":1.50 }\n{\"half\":\"\\ud800\"}\n";

        assertThat(text(() -> job("convert").text(csv))).isEqualTo(csv);
        assertThat(text(() -> job("convert").text(json))).isEqualTo(json);
        assertThat(text(() -> job("convert", "no-header").text("1,2\n3,4\n"))).isEqualTo("1,2\n3,4\n");
        assertThat(text(() -> job("convert", "output-format=csv").text(csv)))
                .isEqualTo("a,b\nx,1.5\n\"two\r\nlines\",\n");
    }

    @Test
    void aFileAsPeopleSaveItGivesTheRowsOfACleanOne() {
        String saved = "\uFEFFReport for May\r\n\r\nName;Amount;;\r\nann;1,50;;\r\n;;;\r\n\uFEFFbob;2,25;;\r\n";

        assertThat(text(() -> job("convert", "output-format=jsonl").text(saved)))
                .isEqualTo("{\"Name\":\"ann\",\"Amount\":1.50}\n{\"Name\":\"bob\",\"Amount\":2.25}\n");
    }

    @Test
    void emptyQuotesAreNullOnlyWhereEverythingIsQuoted() {
        assertThat(text(() ->
                        job("convert", "output-format=jsonl").text("\"n\",\"s\"\n\"1\",\"\"\n2,\"\"\n\"3\",\"x\"\n")))
                .isEqualTo("{\"n\":1,\"s\":null}\n{\"n\":2,\"s\":\"\"}\n{\"n\":3,\"s\":\"x\"}\n");
    }

    @Test
    void aNumberMeansTheSameInTheResult() throws Exception {
        String commas = "item;qty;price\nv1.200;1.200;4,50\ny;2.500;1.003,25\n";
        String points = "item,qty,price\nz,1.200,\"1,000.5\"\n";

        assertThat(duck.rows("SELECT min(item), sum(qty), sum(price) FROM "
                        + toParquet(job("convert").text(commas))))
                .containsExactly("v1.200|3700|1007.75");
        assertThat(text(() -> job("convert", "select=qty").text(commas))).isEqualTo("qty\n1200\n2500\n");
        assertThat(text(() ->
                        job("convert", "select=qty,price", "output-format=tsv").text(commas)))
                .isEqualTo("qty\tprice\n1200\t4.50\n2500\t1003.25\n");
        assertThat(text(() -> job("convert").text(commas).text(points).text("{\"qty\":0.5}")))
                .isEqualTo(commas + "z;1,200;1000,5\n;0,5;\n");
        assertThat(text(() -> job("convert").text(points).text(commas)))
                .isEqualTo(points + "v1.200,1200,4.50\ny,2500,1003.25\n");
        assertThat(failure(job("convert", "output-format=csv").text("a;b\nx;1.200\n")))
                .contains("'1.200'", "--decimal");
    }

    @Test
    void blankRowsCanBeKept() {
        assertThat(text(() ->
                        job("convert", "keep=blanks", "output-format=jsonl").text("a\n1\n\n3\n")))
                .isEqualTo("{\"a\":1}\n{\"a\":null}\n{\"a\":3}\n");
        assertThat(text(() -> job("convert", "keep=blanks").text("a,b\n1,x\n,\n")))
                .isEqualTo("a,b\n1,x\n,\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "a>5 and b<3 # one condition",
                "a=1||a=2 # one condition",
                "a=>1 # no operator =>",
                "a>1,000 # plain number",
                "a>$7 # plain number"
            })
    void aConditionThatWouldMisleadIsRefused(String condition, String cause) {
        assertThat(failure(job("convert", "where=" + condition).text("a,b\n1,2\n")))
                .contains(cause);
    }

    @Test
    void everyColumnOfAnyFileIsKeptInTheOrderInWhichItFirstComes() {
        Supplier<LocalJob> mixed = () -> job("convert")
                .file("0.csv", "")
                .file("1.csv", "id,Name,id,\n1,ann,2,x\n")
                .file("2.csv", "name,ID\nbob,3\n")
                .file("3.csv", "only a header,id\n")
                .file("4.jsonl", "{\"z\":[1, 2],\"id\":4}\n{\"y\":\"\",\"z\":null}\n");

        assertThat(text(mixed))
                .isEqualTo(
                        "id,Name,id_2,column4,only a header,z,y\n1,ann,2,x,,,\n3,bob,,,,,\n4,,,,,\"[1, 2]\",\n,,,,,,\"\"\n");
    }

    @Test
    void aLateColumnStartsTheJobAgainAndNothingIsCountedTwice() {
        String rows = "{\"a\":1}\n".repeat(MANY) + "bad\n\n{\"late\":true,\"a\":2}\n";

        LocalJob.Result result = job("convert", "output-format=csv")
                .text(rows)
                .splitSize(20_000)
                .maxBadRecords(1)
                .run();

        assertThat(result.text()).isEqualTo("a,late\n" + "1,\n".repeat(MANY) + "2,true\n");
        assertThat(startedAgain(result)).isTrue();
        assertThat(result.counter("fanfold.bad_records")).isEqualTo(1);
        assertThat(result.counter("blank rows passed over")).isEqualTo(1);
        assertThat(startedAgain(job("convert", "output-format=csv")
                        .text("{\"a\":1}\n".repeat(MANY))
                        .run()))
                .isFalse();
    }

    /** The last value comes once among the first rows, and once long after them. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1                    | -9223372036854775808           | BIGINT                   | -9223372036854775808
            1                    | 01                             | VARCHAR                  | 01
            1                    | +1                             | VARCHAR                  | +1
            1                    | 2.5                            | DOUBLE                   | 2.5
            1                    | 12e45                          | VARCHAR                  | 12e45
            1                    | 9223372036854775808            | DECIMAL(38,0)            | 9223372036854775808
            0.5                  | 9007199254740993               | DECIMAL(18,1)            | 9007199254740993.0
            0.5                  | 0.30000000000000004            | DOUBLE                   | 0.30000000000000004
            0.5                  | 0.10000000000000001            | VARCHAR                  | 0.10000000000000001
            0.5                  | 1e-05                          | DOUBLE                   | 1e-05
            1.25                 | 2.50                           | DECIMAL(18,2)            | 2.50
            1.10                 | 1.1                            | VARCHAR                  | 1.1
            1.10                 | 12345678901234567.89           | DECIMAL(38,2)            | 12345678901234567.89
            ''                   | 7                              | BIGINT                   | 7
            true                 | FALSE                          | BOOLEAN                  | false
            true                 | 1                              | VARCHAR                  | 1
            2027-01-02           | 2027-02-30                     | VARCHAR                  | 2027-02-30
            2027-01-02           | 1969-12-31                     | DATE                     | 1969-12-31
            2027-01-02 03:04:05  | 1969-12-31T23:59:59.999999     | TIMESTAMP                | 1969-12-31 23:59:59.999999
            2027-01-02T03:04:05Z | 2027-01-02T03:04:05+02:00      | VARCHAR                  | 2027-01-02T03:04:05+02:00
            2027-01-02T03:04:05Z | 2027-01-02T03:04:05.123456789Z | VARCHAR                  | 2027-01-02T03:04:05.123456789Z
            """)
    void aColumnGetsATypeThatHoldsItsEveryValue(String usual, String last, String type, String read) throws Exception {
        for (int rows : new int[] {2, MANY}) {
            String parts = toParquet(job("convert")
                    .text("v,n\n" + (usual + ",0\n").repeat(rows) + last + ",1\n")
                    .splitSize(40_000));

            assertThat(duck.rows("SELECT typeof(v), v FROM " + parts + " WHERE n = 1"))
                    .containsExactly(type + "|" + read);
        }
    }

    @Test
    void nestedJsonComesBackFromParquet() throws Exception {
        String rows = "{\"o\":{\"a\":1,\"l\":[\"x\",null]},\"any\":1,\"s\":\"5\"}\n".repeat(MANY)
                + "{\"o\":{\"a\":2,\"l\":[],\"late\":{\"d\":\"2027-01-02\"}},\"any\":\"1\",\"s\":null}\n";

        String parts = toParquet(job("convert").text(rows));

        assertThat(duck.rows("SELECT DISTINCT typeof(o), typeof(\"any\"), typeof(s) FROM " + parts))
                .containsExactly("STRUCT(a BIGINT, l VARCHAR[], late STRUCT(d DATE))|JSON|VARCHAR");
        assertThat(job("convert", "output-format=jsonl")
                        .input(directory.resolve("out1"))
                        .run()
                        .text())
                .isEqualTo(rows.replace("null]}", "null],\"late\":null}"));
        assertThat(job("convert", "select=O.late.d,o.a", "where=o.a>1")
                        .input(directory.resolve("out1"))
                        .run()
                        .text())
                .isEqualTo("O.late.d,o.a\n2027-01-02,2\n");
    }

    @Test
    void parquetKeepsItsSchemaAndFilesThatDifferGetOneThatHoldsBoth() throws Exception {
        Path first = duck.copy(
                "SELECT 1::TINYINT i, 1.5::DECIMAL(4,1) p, MAP {1: 'a'} m, 'a\\xFF'::BLOB b, {'f': 0.1::FLOAT} s",
                directory.resolve("1.parquet"));
        Path second = duck.copy("SELECT 5000000000 i, 0.125::DECIMAL(4,3) p, 'new' n", directory.resolve("2.parquet"));
        String query = "SELECT typeof(COLUMNS(*)), * FROM ";

        assertThat(duck.rows(query + toParquet(job("convert").input(first))))
                .isEqualTo(duck.rows(query + "'" + first + "'"));
        assertThat(duck.rows("SELECT typeof(i), i, p, n, b FROM "
                        + toParquet(job("convert").input(first).input(second))))
                .containsExactly("BIGINT|1|1.500|<null>|a\\xFF", "BIGINT|5000000000|0.125|new|<null>");
    }

    @Test
    void aResultWithoutRowsKeepsItsColumns() throws Exception {
        assertThat(text(() -> job("convert", "where=a>5").text("a,b\n1,x\n"))).isEqualTo("a,b\n");
        assertThat(duck.rows("SELECT column_type FROM (DESCRIBE FROM "
                        + toParquet(job("convert", "where=a>5").text("a,b\n1,x\n")) + ")"))
                .containsExactly("BIGINT", "VARCHAR");
    }

    @Test
    void noValueLeavesTheOutputAndEachComesBack() throws Exception {
        StringBuilder rows = new StringBuilder();
        for (String value : List.of(
                "\"../../x\"",
                "\"..\"",
                "\"\"",
                "null",
                "\"NULL\"",
                "\"__HIVE_DEFAULT_PARTITION__\"",
                "\"%2F\\u0000\\n\"",
                "\"é \"")) {
            rows.append("{\"n\":")
                    .append(1000 + rows.length())
                    .append(",\".k\":")
                    .append(value)
                    .append("}\n");
        }
        Path out = directory.resolve("deep/out");

        assertThat(job("convert", "partition-by=.k")
                        .text(rows.toString())
                        .output(out)
                        .run()
                        .failure())
                .isNull();

        try (Stream<Path> files = Files.walk(directory)) {
            assertThat(files.filter(file -> file.toString().endsWith(".jsonl")))
                    .hasSize(8)
                    .allMatch(file -> file.getParent().getParent().equals(out));
        }
        assertThat(job("sort", "by=n").input(out).run().text()).isEqualTo(rows.toString());
    }

    @Test
    void partsAreReadBackWithRowsThatLookLikeNoData() {
        String rows =
                "{\"k\":\"a\",\"n\":150}\n{\"k\":null,\"n\":null}\n{\"k\":\"b\",\"n\":250}\n{\"k\":\"Total\",\"n\":400}\n";
        job("convert", "output-format=csv")
                .text(rows)
                .output(directory.resolve("out"))
                .run();

        assertThat(job("convert", "output-format=jsonl")
                        .input(directory.resolve("out"))
                        .run()
                        .text())
                .isEqualTo(rows);
    }

    @Test
    void formulasAreGuardedOnlyOnRequest() {
        assertThat(text(() -> job("convert", "output-format=csv").text("{\"a\":\"=1+1\",\"b\":-1}\n")))
                .isEqualTo("a,b\n=1+1,-1\n");
        assertThat(text(() -> job("convert", "guard-formulas").text("a,b\n=1+1,-1\n")))
                .isEqualTo("a,b\n'=1+1,-1\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            v=1                    | 1 3
            v = 1.0                | 2 3
            v!=1                   | 2 4 5 6
            v=                     | 5 7
            v!=                    | 1 2 3 4 6
            v==' a'                | 4
            v=TRUE                 | 6
            v<=1x                  | 1 2 3 4 5
            v~^$                   | 5
            length(v)>2            | 2 6
            hour(t)=2027-01-01T23  | 1
            t<2027-01-01 23:45     | 1
            v!=rock and roll       | 1 2 3 4 5 6
            month(t)<2027-02       | 1 2
            """)
    void conditionsCompareTextsAsTextsAndTypedValuesAsValues(String condition, String ids) {
        String rows = """
                {"id":1,"v":"1","t":"2027-01-02T01:30:00+02:00"}
                {"id":2,"v":"1.0","t":"2027-01-31"}
                {"id":3,"v":1}
                {"id":4,"v":" a"}
                {"id":5,"v":""}
                {"id":6,"v":true}
                {"id":7}
                """;

        assertThat(job("convert", "where=" + condition, "select=id", "output-format=csv")
                        .text(rows)
                        .run()
                        .text())
                .isEqualTo("id\n" + ids.replace(' ', '\n') + "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v~^/a             | 1 2 4 | 1 2 4 6
            v!~^/a            | 3     | 3
            v~^/api/é and mo  | 4     | 4
            v~^/a.i           | 1 4   | 1 4 6
            """)
    void aPatternFindsTheStartOfAnyLineOfAValue(String condition, String ids, String idsWithLines) {
        String rows = "id,v\n1,/api/\n2,/a\n3,/\n4,/api/é and more\n5,\n";

        assertThat(job("convert", "where=" + condition, "select=id")
                        .text(rows)
                        .run()
                        .text())
                .isEqualTo("id\n" + ids.replace(' ', '\n') + "\n");
        assertThat(job("convert", "where=" + condition, "select=id")
                        .text(rows + "6,\"x\n/api\"\n")
                        .run()
                        .text())
                .isEqualTo("id\n" + idsWithLines.replace(' ', '\n') + "\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"a\":1{\"b\":2}", "{\"a\":{,\"c\":2}}", "{\"a\":{\"b\":1},}"})
    void aKeyThatEarlierLinesHadIsNoExcuseForBadJson(String line) {
        for (String first : List.of("{\"a\":{\"b\":2}}\n", "{\"a\":1,\"c\":2}\n")) {
            assertThat(failure(job("convert").text(first + line + "\n"))).contains("not valid JSON");
        }
    }

    @Test
    void failuresNameTheirCause() throws Exception {
        Path parquet = duck.copy("FROM (VALUES ('1'), ('x')) t(a)", directory.resolve("t.parquet"));

        assertThat(failure(job("convert", "where=a>0").file("t.csv", "a,b\n1,2\nx,3\n")))
                .contains("t.csv, line 3", "'x' in the column 'a' is not a number");
        assertThat(failure(job("convert", "where=a>0").input(parquet))).contains("t.parquet, row 2", "is not a number");
        assertThat(failure(job("convert", "select=day(a)").input(parquet))).contains("row 1", "no time of ISO 8601");
        assertThat(failure(job("convert", "select=c").input(parquet))).contains("no column 'c'", "'a'");
        assertThat(failure(job("convert", "select=lower(c)").text("{\"a\":1}"))).contains("no row has the field 'c'");
        assertThat(failure(job("convert", "where=a").input(parquet))).contains("--where", "put quotes around it");
        assertThat(failure(job("convert", "output-format=parquet").input(parquet)))
                .contains("Add -o DIR");
        assertThat(failure(job("convert", "partition-by=a").input(parquet).output(directory.resolve("out"))))
                .contains("leaves none");
    }

    /** Returns the parts as DuckDB names them. */
    private String toParquet(LocalJob job) {
        Path out = directory.resolve("out" + ++outputs);
        assertThat(job.param("output-format", "parquet").output(out).run().failure())
                .isNull();
        return "'" + out + "/*.parquet'";
    }
}
