package dev.fanfold.jobs.groupby;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.runtime.local.LocalJob;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GroupByTest {
    /** Takes options as {@code name=value} or a flag's name, with spaces between. */
    static LocalJob groupBy(String options) {
        LocalJob job = LocalJob.of(new GroupBy());
        for (String option : options.split(" ", -1)) {
            String[] parts = option.split("=", 2);
            job = job.param(parts[0], parts.length == 1 ? "true" : parts[1]);
        }
        return job;
    }

    private static List<String> lines(String options, String input) throws Exception {
        return groupBy(options).file("in.csv", input).run().lines();
    }

    private static String failure(String options, String input) throws Exception {
        return String.valueOf(groupBy(options).file("in.csv", input).run().failure());
    }

    @Test
    void quotedLineBreaksAndInchMarksHoldAtEverySplitSize() throws Exception {
        for (int split = 1; split <= 24; split++) {
            assertThat(groupBy("by=k")
                            .text("k,v\na,\"p\nb,9\nq\"\n")
                            .splitSize(split)
                            .run()
                            .text())
                    .isEqualTo("k,count\na,1\n");
            assertThat(groupBy("by=k sum=v")
                            .text("k,v\n5\" nail,1\n\"a\nb\",2\n")
                            .splitSize(split)
                            .run()
                            .text())
                    .isEqualTo("k,sum_v\n\"5\"\" nail\",1\n\"a\nb\",2\n");
        }
    }

    @Test
    void eachFileHasItsOwnLayout() throws Exception {
        LocalJob job = groupBy("by=k count sum=v")
                .file("1.csv", "k,v\na,1.5\n")
                .file("2.csv", "v;k\n2,25;a\n")
                .file("3.jsonl", "{\"v\":4,\"k\":\"a\"}\n")
                .file("4.csv", "")
                .file("5.tsv", "k\tv\r\na\t8\r\n".getBytes(UTF_16));

        assertThat(job.run().lines()).containsExactly("k,count,sum_v", "a,4,15.75");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "user,n\nann,1\nann,2\n",
                "user;n\nann;1\nann;2\n",
                "user\tn\nann\t1\nann\t2\n",
                "\uFEFF\"user\",n\r\nann,1\r\nann,2",
                "\nuser,n\n\nann,1\n,\nann,2\n\n",
                "Traffic in March\n\nuser,n\nann,1\nann,2\n",
                "User,N\nann,1\nann,2\n"
            })
    void filesAsPeopleSaveThemGiveTheCleanResult(String input) throws Exception {
        assertThat(lines("by=user count sum=n", input)).containsExactly("user,count,sum_n", "ann,2,3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    010/08/ 7 /1e3                          | 1025
                    0.1/0.2                                 | 0.3
                    1.50/2.50                               | 4
                    -0.05/0.001                             | -0.049
                    9223372036854775807/9223372036854775807 | 18446744073709551614
                    1e30/1e-30                              | 1000000000000000000000000000000.000000000000000000000000000001
                    """)
    void sumsAreExact(String values, String sum) throws Exception {
        assertThat(lines("sum=v", "v\n" + values.replace('/', '\n'))).containsExactly("sum_v", sum);
    }

    @Test
    void aSumPastSixtyFourBitsOverManyRowsOfOneGroupIsExact() throws Exception {
        assertThat(lines("by=k count sum=v mean=v", "k,v\n" + "a,999999999999999999\na,\n".repeat(200_000)))
                .endsWith("a,400000,199999999999999999800000,999999999999999999");
    }

    @Test
    void aDecimalMarkIsFoundOrAskedFor() throws Exception {
        assertThat(lines("by=k sum=v", "k;v\na;1,5\n")).endsWith("a,1.5");
        assertThat(failure("by=k sum=v", "k;v\na;1.234\n")).contains("line 2", "1.234", "--decimal");
        assertThat(lines("by=k sum=v decimal=comma", "k;v\na;1.234\n")).endsWith("a,1234");
    }

    @Test
    void keysAreText() throws Exception {
        assertThat(lines("by=k", "k\n1\n01\n1\n")).containsExactly("k,count", "01,1", "1,2");
    }

    @Test
    void emptyValuesCountAsRowsOnly() throws Exception {
        assertThat(lines("by=k count sum=v min=v max=v mean=v distinct=v", "k,v\na,1\na,\na,3\nb,\n"))
                .containsExactly("k,count,sum_v,min_v,max_v,mean_v,distinct_v", "a,3,4,1,3,2,2", "b,1,,,,,0");
    }

    @Test
    void badRowsFailWithTheirPlaceOrAreSkippedAndListed() throws Exception {
        assertThat(failure("by=k sum=v", "k,v\n\"a\nb\",1\nshort\n")).contains("in.csv, line 4", "'short'");
        assertThat(failure("by=k sum=v", "k,v\na,many\n")).contains("in.csv, line 2", "'many'");

        LocalJob.Result result = groupBy("by=k count sum=v")
                .file("in.csv", "k,v\na,1\nshort\na,many\n")
                .maxBadRecords(2)
                .run();

        assertThat(result.lines()).endsWith("a,1,1");
        assertThat(result.status().toString()).contains("line 3", "'short'", "line 4", "'many'");
    }

    @Test
    void anotherEncodingIsReported() throws Exception {
        LocalJob job = groupBy("by=k").file("in.csv", "k\ncafé\n".getBytes(ISO_8859_1));

        assertThat(String.valueOf(job.run().failure())).contains("in.csv, line 2", "--encoding");
    }

    @Test
    void anUnknownColumnListsThoseThereAre() throws Exception {
        assertThat(failure("by=usr", "user,bytes\nann,1\n")).contains("in.csv", "'usr'", "'user', 'bytes'");
        assertThat(failure("by=usr", "{\"user\":1,\"a\":{\"b\":2}}\n")).contains("'usr'", "'user', 'a.b'");
        assertThat(lines("by=usr sparse", "{\"user\":1}\n")).containsExactly("usr,count", ",1");
    }

    @Test
    void nestedJsonKeysWithTabsAndLineBreaksStayApart() throws Exception {
        String input = """
                {"a":{"b":"x\\ty"},"c":"z"}
                {"a":{"b":"x"},"c":"y\\tz"}
                {"a":{"b":"x\\ny"},"c":"z"}
                """;

        assertThat(groupBy("by=a.b,c").text(input).run().text())
                .isEqualTo("a.b,c,count\nx,\"y\tz\",1\n\"x\ty\",z,1\n\"x\ny\",z,1\n");
    }

    @Test
    void keysThatWouldRunAsFormulasAreGuardedAndCounted() throws Exception {
        String input = "k\n=1+1\n@SUM(A1)\n-5\n+4930\n@ann\n-1+B!A1\n\"=A1,B1\"\n";
        LocalJob.Result result = groupBy("by=k").text(input).run();

        assertThat(result.lines())
                .containsExactly(
                        "k,count",
                        "+4930,1",
                        "'-1+B!A1,1",
                        "-5,1",
                        "'=1+1,1",
                        "\"'=A1,B1\",1",
                        "'@SUM(A1),1",
                        "@ann,1");
        assertThat(result.counter(ResultTable.GUARDED_KEYS)).isEqualTo(4);
        assertThat(groupBy("by=k top=2").text(input).run().counter(ResultTable.GUARDED_KEYS))
                .isEqualTo(1);
        assertThat(lines("by=k raw-keys", input)).contains("=1+1,1", "@SUM(A1),1");
    }

    @Test
    void keysThatOnlyStartLikeFormulasStillJoin() throws Exception {
        assertThat(lines("by=k", "k,v\n@types/node,1\n-O2,1\n+cmd|x,1\n"))
                .containsExactly("k,count", "'+cmd|x,1", "-O2,1", "@types/node,1");
    }

    @Test
    void otherOutputFormats() throws Exception {
        String input = "k,v\n\"=a,\"\"b\"\"\t\u0002\",\nc,1.5\n";

        assertThat(lines("by=k sum=v output-format=tsv", input))
                .containsExactly("k\tsum_v", "\"'=a,\"\"b\"\"\t\u0002\"\t", "c\t1.5");
        assertThat(lines("by=k sum=v output-format=jsonl", input))
                .containsExactly("{\"k\":\"=a,\\\"b\\\"\\t\\u0002\",\"sum_v\":null}", "{\"k\":\"c\",\"sum_v\":1.5}");
    }

    @Test
    void columnsGoByNumberWithoutAHeaderAndNamesMayHoldCommas() throws Exception {
        assertThat(lines("by=2 sum=1 no-header delimiter=:", "1:a\n2:a\n")).containsExactly("2,sum_1", "a,3");
        assertThat(lines("by=a\\,b,count count", "\"a,b\",count\nx,y\n"))
                .containsExactly("\"a,b\",count,count_", "x,y,1");
    }

    @ParameterizedTest
    @CsvSource({
        "raw-keys, needs columns to group by",
        "'by=a,', --by: The name of a column is missing",
        "by=k top=0, is not a whole number",
        "by=k format=xlsx, 'csv, tsv, jsonl'",
        "by=k skip=rows, 'comments, headers, totals or blanks'",
        "by=k skip=totals keep=totals, the same kind",
        "by=1 no-header header-line=2, cannot go with --no-header",
        "by=k quote=none escape=^, cannot go with --quote none",
        "by=k delimiter=::, is not one character"
    })
    void wrongOptionsAreRefused(String options, String message) throws Exception {
        assertThat(failure(options, "k\na\n")).contains("USAGE", message);
    }
}
