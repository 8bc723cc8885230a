package dev.fanfold.jobs.rows;

import static dev.fanfold.jobs.rows.Runs.failure;
import static dev.fanfold.jobs.rows.Runs.job;
import static dev.fanfold.jobs.rows.Runs.startedAgain;
import static dev.fanfold.jobs.rows.Runs.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.runtime.local.LocalJob;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SortAndJoinTest {
    private static final String LEFT = "id,k,v\n1,a,x\n2,,y\n3,b,z\n4,a,w\n";
    private static final String RIGHT = "key,V,n\na,first,1\nc,other,2\na,second,3\n,none,4\n";

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v      | 10/9//-1.5/1e30/NA/009                             | -1.5/9/009/10/1e30//NA
            v:desc | 10/9//-1.5/-1e-70/0                                | 10/9/0/-1e-70/-1.5/
            v      | 10/9/x//B                                          | 10/9/B/x/
            v      | 1.234,5 €/99,5 €                                   | 99,5 €/1.234,5 €
            v      | 2027-01-02T10:00Z/2027-01-02 11:00+02:00/2027-01-01 | 2027-01-01/2027-01-02 11:00+02:00/2027-01-02T10:00Z
            """)
    void aColumnSortsAsWhatAllItsValuesAre(String by, String values, String sorted) {
        assertThat(text(() -> job("sort", "by=" + by).text(table(values)))).isEqualTo(table(sorted));
    }

    @Test
    void numbersInJsonStringsAreNumbers() {
        assertThat(text(() -> job("sort", "by=v").text("{\"v\":\"10\"}\n{\"v\":9.5}\n{\"v\":\"9\"}\n")))
                .isEqualTo("{\"v\":\"9\"}\n{\"v\":9.5}\n{\"v\":\"10\"}\n");
    }

    @Test
    void oneLateWordMakesAColumnText() {
        LocalJob.Result result = job("sort", "by=v")
                .text(table("9/10/".repeat(5000) + "x"))
                .reducers(3)
                .run();

        assertThat(result.text()).isEqualTo(table("10/".repeat(5000) + "9/".repeat(5000) + "x"));
        assertThat(result.status().counters().keySet()).anyMatch(name -> name.contains("sorted as text"));
    }

    @Test
    void sortRefusesWhatItCannotKnowOrDo() {
        assertThat(failure(job("sort", "by=v").text("v,n\n\"1,234\",1\n5,2\n"))).contains("--decimal");
        assertThat(failure(job("sort", "by=v", "reverse").text(LEFT))).contains("COL:desc");
        assertThat(failure(job("sort", "where=v=1").text(LEFT))).contains("with --by");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kind=inner              | id,k,v,V_right,n/1,a,x,first,1/1,a,x,second,3/4,a,w,first,1/4,a,w,second,3
            kind=left where=id<4    | id,k,v,V_right,n/1,a,x,first,1/1,a,x,second,3/2,,y,,/3,b,z,,
            kind=left where=n>1     | id,k,v,V_right,n/1,a,x,second,3/4,a,w,second,3
            kind=anti               | id,k,v/2,,y/3,b,z
            kind=anti where=n=2     | id,k,v/1,a,x/2,,y/3,b,z/4,a,w
            """)
    void aJoinKeepsTheLeftOrderAndThenTheRight(String options, String expected) {
        assertThat(text(() -> job("join", ("on=k=key " + options).split(" ", -1))
                        .text(LEFT)
                        .file("with", "r.csv", RIGHT)))
                .isEqualTo(expected.replace('/', '\n') + "\n");
    }

    @Test
    void aSmallRightSideIsNotShuffledAndALargeOneGivesTheSameParts() throws IOException {
        StringBuilder left = new StringBuilder("k,l\n");
        StringBuilder right = new StringBuilder("k,r\nbad\n");
        for (int i = 0; i < 4000; i++) {
            left.append(i * 7 % 3000).append(",left").append(i).append('\n');
            right.append(i % 2000).append(",right").append(i).append('\n');
        }
        Supplier<LocalJob> join = () -> job("join", "on=k", "kind=left")
                .text(left.toString())
                .file("with", "r.csv", right.toString())
                .splitSize(20_000)
                .maxBadRecords(1);

        LocalJob.Result small = join.get().output(directory.resolve("small")).run();
        LocalJob.Result large = join.get()
                .threads(1)
                .memory(128 << 10)
                .output(directory.resolve("large"))
                .run();

        assertThat(small.counter("fanfold.shuffle_records")).isZero();
        assertThat(large.counter("fanfold.shuffle_records")).isGreaterThan(8000);
        assertThat(List.of(small, large)).allMatch(result -> result.counter("fanfold.bad_records") == 1);
        for (int part = 0; part < small.status().parts(); part++) {
            String name = "mr-out-" + part + ".csv";
            assertThat(directory.resolve("large/" + name)).hasSameBinaryContentAs(directory.resolve("small/" + name));
        }
        assertThat(large.status().parts()).isEqualTo(small.status().parts()).isGreaterThan(1);
    }

    @Test
    void aLateColumnDoesNotMakeASmallRightSideShuffled() {
        String left = "{\"k\":\"a\"}\n".repeat(9000) + "{\"k\":\"a\",\"n\":0}\n";

        LocalJob.Result result = job("join", "on=k")
                .text(left)
                .file("with", "r.csv", "k,n\na,1\n")
                .run();

        assertThat(result.text())
                .isEqualTo("{\"k\":\"a\",\"n_right\":1}\n".repeat(9000) + "{\"k\":\"a\",\"n\":0,\"n_right\":1}\n");
        assertThat(startedAgain(result)).isTrue();
        assertThat(result.counter("fanfold.shuffle_records")).isLessThan(20);
    }

    @Test
    void keysMatchAsTextsUnlessASideHasTypedThem() {
        String left = "k,n\n01,1\n5.0,2\nx,3\n";

        assertThat(text(() -> job("join", "on=k").text(left).file("with", "r.csv", "k\n1\n5\nx\n")))
                .isEqualTo("k,n\nx,3\n");
        assertThat(text(() -> job("join", "on=k")
                        .text(left)
                        .file("with", "r.jsonl", "{\"k\":1}\n{\"k\":5}\n{\"k\":\"x\"}\n")))
                .isEqualTo(left);
    }

    @Test
    void eitherSideCanGiveThePartitions() {
        Path out = directory.resolve("out");

        job("join", "on=k=key", "kind=left", "partition-by=n,k")
                .text(LEFT)
                .file("with", "r.csv", RIGHT)
                .output(out)
                .run();

        assertThat(out.resolve("k=a/n=3/mr-out-0.csv")).hasContent("id,v,V_right\n1,x,second\n4,w,second\n");
        assertThat(out.resolve("k=b/n=__HIVE_DEFAULT_PARTITION__/mr-out-0.csv")).hasContent("id,v,V_right\n3,z,\n");
    }

    @Test
    void groupByFindsExactPercentilesAndCountsNoRowsAsZero() {
        String rows = "k,v\na,1e30\na,-0.5\na,\na,2\na,2\nb,\n";

        assertThat(text(() -> job(
                                "groupby", "by=k", "median=v", "percentile=0:v", "percentile=10:v", "percentile=99.9:v")
                        .text(rows)))
                .isEqualTo("k,median_v,p0_v,p10_v,p99.9_v\na,2,-0.5,0.25,997000000000000000000000000000.006\nb,,,,\n");
        assertThat(text(() ->
                        job("groupby", "count", "sum=v", "min=v", "where=k=z").text(rows)))
                .isEqualTo("count,sum_v,min_v\n0,,\n");
        assertThat(failure(job("groupby", "percentile=101:v").text(rows))).contains("95:ms");
    }

    @Test
    void percentilesAreThoseOfTheSortedValuesEvenIfTheyAllStartAlike() {
        Random random = new Random(1);
        List<Long> values =
                random.longs(100_001, -1_010_000_000, -1_000_000_000).boxed().toList();
        StringBuilder rows = new StringBuilder("v\n");
        values.forEach(value -> rows.append(value).append('\n'));
        List<Long> sorted = values.stream().sorted().toList();

        LocalJob.Result result = job("groupby", "median=v", "percentile=0.001:v", "percentile=100:v")
                .text(rows.toString())
                .splitSize(300_000)
                .threads(1)
                .memory(1 << 20)
                .run();

        assertThat(result.lines()).endsWith(sorted.get(50_000) + "," + sorted.get(1) + "," + sorted.get(100_000));
    }

    @Test
    void mediansOfManyGroupsAreTheirMiddleValuesAtAnyMagnitude() {
        Random random = new Random(2);
        Map<String, List<BigDecimal>> groups = new TreeMap<>();
        StringBuilder rows = new StringBuilder("k,v\n");
        for (int row = 0; row < 7 * 20_001; row++) {
            String key = "k" + row % 20_001;
            BigDecimal value = BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(66));
            groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(value);
            rows.append(key).append(',').append(value).append('\n');
        }
        List<String> expected = new ArrayList<>(List.of("k,median_v"));
        groups.forEach((key, values) -> expected.add(key + ","
                + values.stream().sorted().toList().get(3).stripTrailingZeros().toPlainString()));

        assertThat(job("groupby", "by=k", "median=v")
                        .text(rows.toString())
                        .threads(1)
                        .run()
                        .lines())
                .isEqualTo(expected);
    }

    @Test
    void aFunctionsTitleIsAColumnForTheNextJob() {
        for (String format : List.of("csv", "jsonl", "parquet")) {
            Path out = directory.resolve(format);
            job("groupby", "by=day(ts)", "output-format=" + format)
                    .text("ts,n\n2027-01-02T01:00,1\n2027-01-02 02:00,2\n")
                    .output(out)
                    .run();

            assertThat(job("convert", "select=count,day(ts)", "output-format=csv")
                            .input(out)
                            .run()
                            .text())
                    .isEqualTo("count,day(ts)\n2,2027-01-02\n");
        }
    }

    private static String table(String values) {
        return "v;n\n" + values.replace("/", ";1\n") + ";1\n";
    }
}
