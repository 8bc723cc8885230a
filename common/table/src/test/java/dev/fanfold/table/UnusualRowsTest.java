package dev.fanfold.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.Table;
import dev.fanfold.api.Table.Extra;
import dev.fanfold.table.layout.Totals;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each outcome is checked to be the same in splits of any size. */
class UnusualRowsTest {
    private static final Table K = Table.of(List.of("k"));

    private static TableFile file(String lines) {
        return new TableFile(lines.replace('/', '\n'));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
                    k,n/a,10/b,20/Total,30/,/Source: own survey,/Note ~ a/b +1 totals +1 blank +2 footnotes
                    id,k,n/1,a,10/2,b,20/,Total,30                    ~ a/b +1 totals
                    k,n/a,33.3/b,33.3/c,33.3/Total,100.0              ~ a/b/c +1 totals
                    k;n/a;1,5/b;1.000,25/"GRAND TOTAL:";1.001,75      ~ a/b +1 totals
                    k,n/Total,30/a,10/b,20                            ~ a/b +1 totals
                    n,k/10,a/20,b/30,Total                            ~ a/b +1 totals
                    k,n/a,$10/Total sales,$10                         ~ a +1 totals
                    k,n/Total Recall,5/b,6/c,7/Total,18               ~ Total Recall/b/c +1 totals
                    k,n/a,1/b,2/Total,4                               ~ a/b/Total +1 last
                    k,n/a,0/b,0/Total,0                               ~ a/b/Total +1 last
                    id,k,n/1,a,5/2,b,6/3,Total,40                     ~ a/b/Total +1 last
                    k,n/a,1/b,2/Totally,3                             ~ a/b/Totally
                    k,n/Shell,7/Total,9/BP,4/Eni,                     ~ Shell/Total/BP/Eni +1 last
                    k,v/a,1/\uFEFFk,v/a,2/k,v/k,3                     ~ a/a/k +2 repeated
                    k/1/k/2                                           ~ 1/2 +1 repeated
                    k/a/\uFEFFk/b                                     ~ a/b +1 repeated
                    k,v/a,1/\uFEFF"b,c",2/\uFEFFa,3                   ~ a/b,c/a
                    k/Oslo/""//Oslo                                   ~ Oslo//Oslo +1 blank
                    v,k/1, "Dawn, II"/2,"Dawn, II"/3, x               ~ Dawn, II/Dawn, II/ x
                    k,v/"the \\"big\\" one",1/"5\\"",2/"a\\\\",3      ~ the "big" one/5"/a\\
                    k,v/"C:\\dir\\",1                                 ~ C:\\dir\\
                    `# by a logger/k,v/a,1/# paused, then resumed/b,2` ~ a/b +2 comment
                    k,v/#ff0000,1/# 2,2                               ~ #ff0000/# 2
                    k\tt\tn/a\t"so it\t1/b\thello\t2/c\tends"\t4      ~ a/b/c
                    k\tt/a\t"so it begins/b\thello                    ~ a/b
                    k\tt\tn/a\t"two/lines"\t1/"b"\tx\t2               ~ a/b
                    k/Oslo/Lima/Paris, France/Rome, Italy/Bern, CH    ~ Oslo/Lima/Paris, France/Rome, Italy/Bern, CH
                    `Traffic//k,n/a,1`                                ~ a +1 blank +1 title
                    `,,//`                                            ~ ` +2 blank`
                    """)
    void whatNoOneWouldHesitateOverIsReadAndCounted(String lines, String expected) {
        assertThat(file(lines).outcome(K)).isEqualTo(expected);
        assertThat(file(lines).asStream().outcome(K, Integer.MAX_VALUE)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "k,n/a,1/b,2/Subtotal,3/c,4/d,5/Subtotal,9/Total,12",
                "k,n/a,1/b,2/North Total,3/c,4/South Total,4/d,5/West Total,5/Grand Total,12",
                "k,n/Total,3/a,1/b,2/Total,9/c,4/d,5",
                "k,n/a,1/b,2/Total,3/c,4/d,5"
            })
    void sumsOfSomeRowsAreAskedAbout(String lines) {
        assertThat(file(lines).outcome(K)).startsWith("!! ").contains("--skip totals", "--keep totals");
        assertThat(file(lines).outcome(K.withSkipped(Set.of(Extra.TOTALS)))).matches("a/b/c/d \\+\\d totals");
        assertThat(file(lines).outcome(K.withKept(Set.of(Extra.TOTALS))))
                .contains("Total")
                .doesNotContain("+");
    }

    @Test
    void aLabelThatIsOnlyOnceInAWhileASumIsAValue() {
        String lines = "k,n/a,1/b,2/Total,3" + "/a,5/b,7/Total,1".repeat(10);

        assertThat(file(lines).outcome(K, 50)).isEqualTo("a/b/Total" + "/a/b/Total".repeat(10) + " +11 last");
    }

    @Test
    void aTotalIsFoundAtEitherEndOfALargeFile() {
        String row = "a,1," + "x".repeat(995) + "\n";
        int rows = Totals.SMALL_FILE_BYTES / row.length() + 1;
        String total = "Total," + rows + ",\n";
        for (String body :
                List.of(row.repeat(rows) + total.replace("Total", "Total sales"), total + row.repeat(rows))) {
            assertThat(new TableFile("k,n,note\n" + body).outcome(K, 5 << 20))
                    .isEqualTo("a" + "/a".repeat(rows - 1) + " +1 totals");
        }
    }

    @Test
    void aRowThatCouldBeACommentIsAskedAbout() {
        TableFile file = file("# a palette/k,v/#ff0000,1/red,2");

        assertThat(file.outcome(K)).contains("! '#ff0000,1' could be a row", "--keep comments");
        assertThat(file.outcome(K.withKept(Set.of(Extra.COMMENTS)))).isEqualTo("#ff0000/red +1 comment");
        assertThat(file.outcome(K.withSkipped(Set.of(Extra.COMMENTS)))).isEqualTo("red +2 comment");
    }

    @Test
    void aHeaderThatComesAgainIsAskedAboutIfItMayBeAValueOrBringTitles() {
        TableFile oneColumn = file("k/a/k/b");

        assertThat(oneColumn.outcome(K)).contains("! 'k' could be data", "--keep headers");
        assertThat(oneColumn.outcome(K.withKept(Set.of(Extra.HEADERS)))).isEqualTo("a/k/b");
        assertThat(oneColumn.outcome(K.withSkipped(Set.of(Extra.HEADERS)))).isEqualTo("a/b +1 repeated");
        assertThat(file("k,1.5/b,2/k,1.5").outcome(K)).contains("! 'k,1.5' could be data", "--no-header");
        assertThat(file("March,/k,v/a,1/April,/k,v/b,2").outcome(K)).contains("! the header comes again");
    }

    @Test
    void quotesFarBelowTheHeadAreNeverGuessed() {
        String tabs = "k\tt\tn/" + "x\ty\t1/".repeat(4000);
        TableFile joined = file(tabs + "a\t\"so it\t1/b\thello\t2/c\tends\"\t4/");
        TableFile spark = file(tabs.replace('\t', ',') + "\"the \\\"big\\\" one\",y,1/");
        for (int split : List.of(3001, 24_020, 1 << 30)) {
            assertThat(joined.outcome(K, split)).contains("x/! quotes join lines", "--quote none");
            assertThat(joined.outcome(K.withQuote(Table.Quote.NONE), split)).endsWith("x/a/b/c");
            assertThat(joined.outcome(K.withQuote(Table.Quote.DOUBLE), split)).endsWith("x/a");
            assertThat(file(tabs + "a\t\"open\t1/b\tz\t2/").outcome(K, split)).endsWith("--quote none.");
            assertThat(file(tabs + "a\t\"two/lines\"\t1/").outcome(K, split)).endsWith("x/a");
            assertThat(spark.outcome(K, split)).contains("x/! a quote after a backslash", "--escape");
            assertThat(spark.outcome(K.withEscape('\\'), split)).endsWith("x/the \"big\" one");
        }
    }

    @Test
    void aFileThatQuotesSomeValuesIsNotTakenForUnquoted() {
        assertThat(file("\"k\"\t\"t\"/\"a\"\t\"one/two\tthree\"").outcome(K)).startsWith("! quotes join lines");
    }

    @Test
    void rowsOfOtherLengthsAreBadUnlessAnOptionExplainsThem() {
        TableFile named = file("k\tv/1\ta\t5/2\tb\t6");
        TableFile ragged = file("a b/c d e/f");

        assertThat(named.outcome(K)).startsWith("! the row has 3 fields").contains("--row-names");
        assertThat(named.outcome(K.withRowNames(true))).isEqualTo("a/b");
        assertThat(file("k/1\ta/2\tb").outcome(K)).contains("--row-names");
        assertThat(file("k,v/a,1").outcome(K.withRowNames(true))).isEqualTo("a");
        assertThat(file("v,k/1/2,b/3,c,x").outcome(K.withRagged(true))).isEqualTo("/b/c");
        assertThat(ragged.outcome(Table.of(List.of("3"))
                        .withHeader(false)
                        .withDelimiter(' ')
                        .withRagged(true)))
                .isEqualTo("/e/");
    }
}
