package dev.fanfold.jobs.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.runtime.local.LocalJob;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each table job equals DuckDB on seeded random tables, in every format and at random split sizes. */
class DuckDbOracleTest {
    private static final int SEEDS = 12 * Integer.getInteger("fanfold.fuzz", 1);

    /** Each condition, and the same in SQL. */
    private static final List<List<String>> CONDITIONS = List.of(
            List.of("n>=3", "n >= 3"),
            List.of("n!=5", "n != 5"),
            List.of("d < 0.5", "d < 0.5"),
            List.of("p>10.005", "p > 10.005"),
            List.of("p<=0", "p <= 0"),
            List.of("k=x,y", "k = 'x,y'"),
            List.of("k>b", "k > 'b'"),
            List.of("k=", "k IS NULL"),
            List.of("lower(k)!=bob", "lower(k) != 'bob'"),
            List.of("length(note)>6", "length(note) > 6"),
            List.of("note~/api/[w7é]", "regexp_matches(note, '/api/[w7é]')"),
            List.of("k!~^[a-b]", "NOT regexp_matches(k, '^[a-b]')"),
            List.of("b=true", "b"),
            List.of("ts>=2027-01-01", "ts >= '2027-01-01'"),
            List.of("year(ts)<2027", "year(ts) < 2027"),
            List.of("day(ts)=2027-01-01", "ts::DATE = '2027-01-01'"));

    private static Duck duck;

    @TempDir
    Path directory;

    @BeforeAll
    static void connect() throws SQLException {
        duck = new Duck();
    }

    @AfterAll
    static void disconnect() throws SQLException {
        duck.close();
    }

    /** One run of a job on a random table called t, with random conditions and a random format. */
    private final class Case {
        final Random random;
        final LocalJob job;
        final String format;
        final Path root;
        final StringBuilder told = new StringBuilder();
        String where = "true";
        Long partBytes;

        Case(String name, int seed) throws Exception {
            random = new Random(31L * seed + name.hashCode());
            root = directory.resolve("seed" + seed);
            int rows = seed % 6 == 5 ? 5000 : 3 + random.nextInt(200);
            duck.createRandom("t", random, rows);
            job = LocalJob.of(name)
                    .input(duck.save("t", rows, random, root.resolve("in")))
                    .splitSize(rows * (4L + random.nextInt(90)));
            job.reducers(1 + random.nextInt(3));
            format = Duck.FORMATS.get(seed % Duck.FORMATS.size());
            told.append("seed ").append(seed);
            param("output-format", format);
            for (int i = random.nextInt(3); i > 0; i--) {
                List<String> condition = pick(CONDITIONS);
                param("where", condition.get(0));
                where += " AND " + condition.get(1);
            }
            partBytes = random.nextInt(4) == 0 ? Long.valueOf(30L * rows) : null;
        }

        <T> T pick(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }

        void param(String name, String value) {
            job.param(name, value);
            told.append(" --").append(name).append(" '").append(value).append("'");
        }

        List<String> result(List<String> columns) throws Exception {
            Path out = root.resolve("out");
            LocalJob.Result result = job.output(new OutputSpec(
                            URI.create(out.toUri() + "/"), false, false, OutputSpec.Compression.NONE, partBytes))
                    .run();
            assertThat(result.failure()).as(told.toString()).isNull();
            return duck.read(out, format, columns);
        }

        void expect(List<String> columns, String sql) throws Exception {
            assertThat(result(columns)).as(told.toString()).isEqualTo(duck.rows(sql));
        }
    }

    @Test
    void convert() throws Exception {
        for (int seed = 0; seed < SEEDS; seed++) {
            Case run = new Case("convert", seed);
            if (seed % 3 == 0) {
                run.param("select", "note,hour(ts),p,id");
                run.expect(
                        List.of("note VARCHAR", "hour(ts) VARCHAR", "p DECIMAL(9,2)", "id BIGINT"),
                        "SELECT note, strftime(ts, '%Y-%m-%dT%H'), p, id FROM t WHERE " + run.where + " ORDER BY id");
            } else {
                run.expect(Duck.COLUMNS, "FROM t WHERE " + run.where + " ORDER BY id");
            }
        }
    }

    @Test
    void partitionsAreReadBackByDuckDbAndByFanfold() throws Exception {
        for (int seed = 0; seed < SEEDS / 2; seed++) {
            Case run = new Case("convert", seed);
            run.param("partition-by", "k,b");
            List<String> expected = duck.rows("FROM t WHERE " + run.where + " ORDER BY id");

            assertThat(run.result(Duck.COLUMNS)).as(run.told.toString()).containsExactlyInAnyOrderElementsOf(expected);
            if (!expected.isEmpty()) {
                Path back = run.root.resolve("back");
                assertThat(LocalJob.of("sort")
                                .param("by", "id")
                                .param("output-format", "parquet")
                                .input(run.root.resolve("out"))
                                .output(back)
                                .run()
                                .failure())
                        .isNull();
                assertThat(duck.read(back, "parquet", Duck.COLUMNS))
                        .as(run.told.toString())
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void sort() throws Exception {
        for (int seed = 0; seed < SEEDS; seed++) {
            Case run = new Case("sort", seed);
            StringBuilder order = new StringBuilder();
            for (int i = 1 + run.random.nextInt(3); i > 0; i--) {
                String column = run.pick(List.of("k", "n", "d", "p", "ts", "b", "note", "lower(k)"));
                boolean descending = run.random.nextBoolean();
                run.param("by", column + (descending ? ":desc" : ""));
                order.append(column).append(descending ? " DESC" : "").append(" NULLS LAST, ");
            }
            run.expect(Duck.COLUMNS, "FROM t WHERE " + run.where + " ORDER BY " + order + "id");
        }
    }

    @Test
    void groupBy() throws Exception {
        for (int seed = 0; seed < SEEDS; seed++) {
            Case run = new Case("groupby", seed);
            List<String> key = run.pick(List.of(
                    List.of("k", "k"),
                    List.of("hour(ts)", "strftime(ts, '%Y-%m-%dT%H')"),
                    List.of("month(ts)", "strftime(ts, '%Y-%m')"),
                    List.of("n", "n::VARCHAR"),
                    List.of("b", "b::VARCHAR")));
            run.param("by", key.get(0));
            run.param("count", "true");
            run.param("sum", "p");
            run.param("min", "n");
            run.param("max", "d");
            run.param("distinct", "k");
            run.param("median", "id");
            run.param("percentile", "12.5:id");
            run.param("percentile", "100:d");
            run.param("median", "p");
            run.result(List.of("count BIGINT"));
            List<String> columns = List.of(
                    key.get(0) + " VARCHAR",
                    "count BIGINT",
                    "sum_p DECIMAL(18,2)",
                    "min_n BIGINT",
                    "max_d DOUBLE",
                    "distinct_k BIGINT",
                    "median_id DOUBLE",
                    "p12.5_id DOUBLE",
                    "p100_d DOUBLE",
                    "median_p DECIMAL(18,3)");

            // JSON has an empty text for the group of the rows without a value.
            String group = run.format.equals("jsonl") ? "coalesce(" + key.get(1) + ", '')" : key.get(1);
            assertThat(duck.read(run.root.resolve("out"), run.format, columns))
                    .as(run.told.toString())
                    .isEqualTo(duck.rows("SELECT " + group
                            + " AS g, count(*), sum(p), min(n), max(d), count(DISTINCT k), quantile_cont(id, 0.5), quantile_cont(id, 0.125), quantile_cont(d, 1),"
                            + " quantile_cont(p::DOUBLE, 0.5)::DECIMAL(18,3) FROM t WHERE " + run.where
                            + " GROUP BY g ORDER BY g NULLS FIRST"));
        }
    }

    @Test
    void join() throws Exception {
        for (int seed = 0; seed < SEEDS; seed++) {
            Case run = new Case("join", seed);
            boolean large = seed % 3 == 1;
            int rows = large ? 600 : 3 + run.random.nextInt(12);
            duck.createRandom("r", run.random, rows);
            run.job.input("with", duck.save("r", rows, run.random, run.root.resolve("right")));
            if (large) {
                run.job.threads(2).memory(128 << 10);
            }
            String kind = run.pick(List.of("inner", "left", "anti"));
            List<String> keys = run.pick(
                    large
                            ? List.of(List.of("k", "n"), List.of("n=id"))
                            : List.of(List.of("k"), List.of("n", "b"), List.of("n=id")));
            run.param("kind", kind);
            StringJoiner on = new StringJoiner(" AND ");
            List<String> columns = new ArrayList<>(Duck.COLUMNS);
            StringBuilder select = new StringBuilder("l.*");
            for (String key : keys) {
                run.param("on", key);
                on.add("l." + key.split("=", -1)[0] + " = r." + key.substring(key.indexOf('=') + 1));
            }
            for (String column : kind.equals("anti") ? List.<String>of() : Duck.COLUMNS) {
                String name = column.substring(0, column.indexOf(' '));
                if (!(on + " ").contains("r." + name + " ")) {
                    columns.add(column.replace(" ", "_right "));
                    select.append(", r.").append(name);
                }
            }
            run.expect(
                    columns,
                    "SELECT " + select + " FROM (FROM t WHERE " + run.where + ") l " + kind + " JOIN r ON " + on
                            + " ORDER BY l.id" + (kind.equals("anti") ? "" : ", r.id"));
        }
    }
}
