package dev.fanfold.engine.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.api.Table;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvLayoutTest {
    private static final Table USER = Table.of(List.of("user"));
    private static final Table USER_AND_N = USER.withNumbers(List.of("n"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "user,n\nann,1\nbob,2\n",
                "user,n\r\nann,1\r\nbob,2",
                "user,n\rann,1\rbob,2\r",
                "user,n\r\r\nann,1\r\r\nbob,2\r\r\n\u001A",
                "n,user\n1,ann\n2,bob\n",
                "user;n\nann;1\nbob;2\n",
                "user\tn\nann\t1\nbob\t2\n",
                "user|n\nann|1\nbob|2\n",
                "sep=;\nuser;n\nann;1\nbob;2\n",
                "\"user\",\"n\"\n\"ann\",\"1\"\n\"\",\"\"\n\"bob\",\"2\"\n",
                "User,N\nann,1\nbob,2\n",
                "# user,n\nann,1\nbob,2\n",
                "user, n\nann, \"1\"\n bob , 2\n",
                "\n\nuser,n\n\nann,1\n,\n  \nbob,2\n\n\n",
                "user,n,,\nann,1,,\nbob,2\n",
                "user,n\nann,1,\nbob,2,,\n",
                ",user,n\n0,ann,1\n1,bob,2\n",
                "user,n,\nann,1,note\nbob,2,more\n",
                "Traffic report\n\nuser,n\nann,1\nbob,2\n",
                "Traffic report,\n,\nuser,n\nann,1\nbob,2\n",
                "User\nuser,n\nann,1\nbob,2\n",
                "User,\nuser,n\nann,1\nbob,2\n",
                "Source,Census,\n\nUpdated,2024-01-01,\n\nuser,n,2023,\nann,1,5,\nbob,2,6,\n",
                "Traffic, by day\nuser;n\nann;1\nbob;2\n",
                "Filter,user,,\nExported,today,,\nuser,n,x,y\nann,1,a,b\nbob,2,a,b\n",
                "user;n;note, long, text\nann;1;a, b, c\nbob;2;d, e, f\n",
                "user,n,tags\nann,1,a;b;c\nbob,2,d;e;f\n"
            })
    void readsAsTheCleanFileAtEverySplitSize(String text) {
        TableFile file = new TableFile(text);
        for (int split = 1; split <= text.length(); split++) {
            assertThat(file.rows(USER_AND_N, split)).containsExactly("ann|1", "bob|2");
        }
        assertThat(file.rows(USER)).containsExactly("ann", "bob");
        assertThat(file.rows(Table.of(List.of()))).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n \n", ",,\n,,\n", "user,n", "user,n\n"})
    void aFileWithoutRowsGivesNone(String text) {
        assertThat(new TableFile(text).rows(USER_AND_N, 2)).isEmpty();
    }

    @Test
    void namesTellTheHeaderFromATitleAsWideAsIt() {
        assertThat(new TableFile("Traffic, by day\nuser,n\nann,1\n").rows(USER)).containsExactly("ann");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Traffic, by day\nuser,n\nann,1\n",
                "Made on,Monday\n\nuser,n\nann,1\n",
                "Staff, 2026\n\nuser,city\nann,Oslo\n"
            })
    void aLikelyTitleIsNotTakenForTheHeaderWhenNoColumnIsNamed(String text) {
        assertThatThrownBy(() -> new TableFile(text).rows(Table.of(List.of())))
                .hasMessageContaining("this may be the header, or a title above it");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "user,n\nann,NA\nbob,2\n",
                "user, n\nann,1\nbob,2\n",
                "user,n\n\nann,NA\n\nbob,2\n",
                "user,city\n\nann,Oslo\nbob,Rome\n",
                "Traffic\n\nuser,n\nann,1\nbob,2\n",
                "Traffic, by day\nuser,n,m\nann,1,1\nbob,2,2\n"
            })
    void rowsAreCountedWhenNoColumnIsNamed(String text) {
        assertThat(new TableFile(text).rows(Table.of(List.of()))).hasSize(2);
    }

    @Test
    void aSingleColumnKeepsItsCommas() {
        assertThat(new TableFile("n\n1,5\n2,25\n").rows(Table.of(List.of()).withNumbers(List.of("n"))))
                .containsExactly("1.5", "2.25");
        assertThat(new TableFile("Staff\n\nuser\nann\nuser\n").rows(USER)).containsExactly("ann", "user");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"k,v\nuser,1\nbob,2\n", "k,v\nuser,x\nbob,y\n", "k,v\nuser\nbob,2\n", ",k,v\n0,user,1\n1,b,2"})
    void aValueIsNeverTakenForTheHeader(String text) {
        assertThatThrownBy(() -> new TableFile(text).rows(USER))
                .hasMessageContaining("there is no column 'user'")
                .hasMessageContaining("'k', 'v'");
    }

    @Test
    void aBadRowNearTheTopDoesNotMoveTheHeader() {
        assertThat(new TableFile("user,n\nann\n").rows(USER))
                .containsExactly("! the row has 1 field where the table has 2: 'ann'");
        assertThat(new TableFile("user,n\nann,1,x\nbob,2,y\n").rows(Table.of(List.of("n"))))
                .allMatch(row -> row.startsWith("! the row has 3 fields where the table has 2"))
                .hasSize(2);
    }

    @Test
    void theClosestSpellingWinsAndEqualOnesAreRefused() {
        assertThat(new TableFile("User,user\na,b\n").rows(USER)).containsExactly("b");
        assertThat(new TableFile("User ID,Cafe\u0301\na,b\n").rows(Table.of(List.of("userId", "café"))))
                .containsExactly("a|b");
        assertThatThrownBy(() -> new TableFile("user,user\na,b\n").rows(USER))
                .hasMessageContaining("2 columns are called 'user'");
    }

    @Test
    void columnsGoByNumberWithoutAHeader() {
        Table second = Table.of(List.of("2")).withHeader(false);

        assertThat(new TableFile("a,b\nc,d\n").rows(second)).containsExactly("b", "d");
        assertThat(new TableFile("1,5;2,5\n3,5;4,5\n").rows(second)).containsExactly("2,5", "4,5");
        assertThat(new TableFile("a b\nc d\n").rows(second.withDelimiter(' '))).containsExactly("b", "d");
        assertThat(new TableFile("1,a,\"" + "x\n".repeat(50_000) + "\"\n2,b,y").rows(second))
                .containsExactly("a", "b");
        assertThatThrownBy(() -> new TableFile("a\nb\n").rows(second)).hasMessageContaining("numbered 1 to 1");
    }

    @Test
    void aHeaderMayBeVeryWide() {
        String names = IntStream.range(0, 20_000).mapToObj(i -> "column" + i).collect(Collectors.joining(","));

        assertThat(new TableFile(names + ",user\n" + "1,".repeat(20_000) + "ann\n").rows(USER, 50_000))
                .containsExactly("ann");
    }

    @Test
    void quotesThatWrapNothingAreText() {
        assertThat(new TableFile("user\tn\n\"Hi\" she said\t1\n5\" nail\t2\n").rows(USER))
                .containsExactly("\"Hi\" she said", "5\" nail");
    }

    @Test
    void aQuoteThatSwallowsRowsIsReported() {
        assertThat(new TableFile("user,n,note\nann,1,\"x\nbob,2,\"y\"\ncat,3,z\n").rows(USER))
                .satisfiesExactly(
                        row -> assertThat(row).startsWith("! a quote is not closed"),
                        row -> assertThat(row).isEqualTo("cat"));
        assertThat(new TableFile("user,n\nann,1\n\"bob,2\ncat,3\n").rows(USER))
                .containsExactly("ann", "! a quote is never closed, and takes in the rest of the file.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "user,n\nann,1\nbob,2\nTotal,3\n\n,\n",
                "user;n\nann;1,5\nbob;1.000,25\n\"GRAND TOTAL:\";1.001,75",
                "day,user,n\nMon,ann,1\nTue,bob,2\nTotals,,3\n"
            })
    void aLastRowOfTotalsIsRejectedAtEverySplitSize(String text) {
        for (int split = 1; split <= text.length(); split++) {
            List<String> rows = new TableFile(text).rows(USER, split);

            assertThat(rows).hasSize(3).startsWith("ann", "bob");
            assertThat(rows.get(2)).startsWith("! the last row holds the totals");
        }
    }

    @Test
    void totalIsAKeyLikeAnyOtherUnlessItEndsTheFileWithASum() {
        assertThat(new TableFile("user,n\nann,1\nbob,2\nTotal,4\n").rows(USER)).endsWith("Total");
        assertThat(new TableFile("user,n\nann,0\nbob,0\nTotal,0\n").rows(USER)).endsWith("Total");
        assertThat(new TableFile("user,n\nann,1\nbob,2\nTotal,3\ncat,1").rows(USER))
                .endsWith("Total", "cat");
    }

    @Test
    void aRepeatedHeaderIsNotAGroup() {
        assertThat(new TableFile("user,n\r\nann,1\r\nuser,n\r\nuser,2\r\n").rows(USER, 3))
                .containsExactly("ann", "! the header comes again here, as when files have been joined.", "user");
    }

    @Test
    void filesOfOtherKindsAreNamed() {
        assertThatThrownBy(() -> new TableFile("user\nann\n".getBytes(UTF_16LE)).rows(USER))
                .hasMessageContaining("--encoding UTF-16LE");
        assertThatThrownBy(() -> new TableFile("PK\3\4[Content_Types].xml").rows(USER))
                .hasMessageContaining("workbook");
    }

    @Test
    void invalidUtf8SpoilsOnlyItsRow() {
        assertThat(new TableFile("user,note\nann,x\nbob,café\ncat,y\n".getBytes(ISO_8859_1)).rows(USER))
                .satisfiesExactly(
                        row -> assertThat(row).isEqualTo("ann"),
                        row -> assertThat(row).contains("0xE9", "--encoding"),
                        row -> assertThat(row).isEqualTo("cat"));
    }
}
