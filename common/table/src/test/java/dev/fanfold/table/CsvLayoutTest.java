package dev.fanfold.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.api.Table;
import dev.fanfold.table.value.Messages;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
                "# made by a logger, v2\nuser,n\nann,1\nbob,2\n",
                "# one\n# two, and three, and four\n#user,n\nann,1\nbob,2\n",
                "# user, n\nann,1\nbob,2\n",
                ",Traffic,\nuser,n,m\nann,1,1\nbob,2,2\n",
                "Traffic, by day\nuser;n;m\nann;1;1,5\nbob;2;2,5\n",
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
    void aNamedColumnConfirmsTheHeaderUnderATitleAsWideAsIt() {
        assertThat(new TableFile("Traffic, by day\nuser,n\nann,1\n").rows(USER)).containsExactly("ann");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Traffic, by day\nuser,n\nann,1\n",
                "Made on,Monday\n\nuser,n\nann,1\n",
                "place\nParis, France\nRome, Italy\n",
                "place\nOslo\nLima\nParis,France\nRome,Italy\n",
                "Station,Oslo\nAltitude,94\n\nday,rain\nMon,1\n",
                "k,v\na,1\nb,2\n\nx,y,z\nc,3,4\n",
                "ann,1\nbob,2\n",
                "Staff, 2026\n\nuser,city\nann,Oslo\n"
            })
    void aHeaderInDoubtIsAskedForUnlessAColumnConfirmsIt(String text) {
        assertThatThrownBy(() -> new TableFile(text).rows(Table.of(List.of()))).hasMessageContaining("--header-line N");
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
        assertThat(new TableFile("All our staff\n\nuser\nann\n").rows(USER)).containsExactly("ann");
        assertThat(new TableFile("user\n\nann\nbob\n").rows(USER)).containsExactly("ann", "bob");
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
                .containsExactly(
                        "! the row has 1 field where the table has 2: 'ann'. If rows may differ in length, add --ragged.");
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
                .containsExactly(
                        "ann", "! a quote is never closed, and takes in the rest of the file." + Messages.NO_QUOTES);
    }

    @Test
    void theWantedColumnsNeverMoveTheHeader() {
        TableFile file = new TableFile("Station,Oslo\nAltitude,94\n\nuser,n\nann,1\n");

        assertThat(file.outcome(USER)).endsWith("Line 4 has that name. If it is the header, add --header-line 4.");
        assertThat(file.outcome(USER.withHeaderLine(4))).isEqualTo("ann +1 blank +2 title");
        assertThat(new TableFile("title\r\n".repeat(5000) + "user\r\nann\r\n").rows(USER.withHeaderLine(5001)))
                .containsExactly("ann");
        assertThat(file.outcome(USER.withHeaderLine(9))).contains("no line 9");
    }

    @Test
    void manyCommentsMayComeBeforeTheHeader() {
        assertThat(new TableFile("# a long line about the data, and its source\n".repeat(600) + "user,n\nann,1\n")
                        .outcome(USER, 5000))
                .isEqualTo("ann +600 comment");
    }

    @ParameterizedTest
    @CsvSource({
        "504B0304140006, Excel",
        "D0CF11E0A1B11AE10000, (.xls)",
        "5041523115041510, Parquet",
        "53514C69746520666F726D61742033001000, SQLite",
        "89504E470D0A1A0A0000000D, a binary file"
    })
    void binaryFilesAreNamedInAnyFormat(String hex, String kind) {
        for (Table.Format format : Table.Format.values()) {
            assertThat(new TableFile(HexFormat.of().parseHex(hex)).outcome(USER.withFormat(format), 99))
                    .contains(kind)
                    .doesNotContain("--encoding");
        }
    }

    @Test
    void utf16WithoutAMarkIsNamed() {
        assertThatThrownBy(() -> new TableFile("user\nann\n".getBytes(UTF_16LE)).rows(USER))
                .hasMessageContaining("--encoding UTF-16LE");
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
