package dev.fanfold.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.table.value.NumberParser;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumbersTest {
    private static final Table N = Table.of(List.of()).withNumbers(List.of("n"));

    private static final Pattern NUMBER = Pattern.compile("[-+]?(?=\\.?\\d)"
            + "(?:\\d*|[1-9]\\d{0,2}(?:(?: \\d{3})+|(?:,\\d{2,3})*,\\d{3}))(?:\\.\\d*)?(?:[eE][-+]?(\\d+))?");

    @Test
    void anyTextIsReadAsBigDecimalReadsIt() {
        String[] pieces = {
            "0", "1", "9", "00", "123", "9999999999", ".", ".", ",", " ", "-", "+", "e", "e-", "/", ":", "é"
        };
        NumberParser parser = new NumberParser();
        Random random = new Random(1);
        StringBuilder column = new StringBuilder("n\n");
        List<String> expected = new ArrayList<>();
        for (int round = 0; round < 200_000 * TableFile.EFFORT; round++) {
            StringBuilder built = new StringBuilder();
            for (int count = 1 + random.nextInt(8); count > 0; count--) {
                built.append(pieces[random.nextInt(random.nextBoolean() ? 6 : pieces.length)]);
            }
            String text = built.toString();
            Text padded = Text.of(text + "12345678");
            Text value = new Text().set(padded, 0, padded.length() - 8);
            Matcher matcher = NUMBER.matcher(text.strip());
            boolean valid = matcher.matches()
                    && (matcher.group(1) == null || Double.parseDouble(matcher.group(1)) <= NumberParser.MAX_SIZE);

            assertThat(parser.parse(value, (byte) '.')).as(text).isEqualTo(valid || text.isBlank());
            if (valid) {
                assertThat(parser.number()).as(text).isEqualByComparingTo(new BigDecimal(text.replaceAll("[, ]", "")));
            }
            if (!text.isBlank() && text.length() < 12) {
                column.append(text).append('\n');
                expected.add(valid ? parser.number().toPlainString() : "!");
            }
        }

        // A column at a time, short numbers take another way.
        Table table = Table.of(List.of())
                .withNumbers(List.of("n"))
                .withDelimiter('|')
                .withHeaderLine(1)
                .withDecimalMark(Table.DecimalMark.POINT);
        List<String> read = new TableFile(column.toString()).rows(table);
        assertThat(read.stream().map(row -> row.startsWith("!") ? "!" : row).toList())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    , | 010/08/ 7 /1e3/+2/−3/.5 | 10 8 7 1000 2 -3 0.5
                    , | 1.234                   | 1.234
                    , | "1,234"/"1,234.5"       | 1234 1234.5
                    , | "1,5"/"1,234"           | 1.5 1.234
                    , | "12,34,567.8"           | 1234567.8
                    ; | 1,5                     | 1.5
                    ; | 1.234/1,5               | 1234 1.5
                    ; | 1.234/1.5               | 1.234 1.5
                    ; | 1.234/1.234.567         | 1234 1234567
                    ; | 0.234/1234.567          | 0.234 1234.567
                    ; | 1 234,5/1\u202F234/1'234| 1234.5 1234 1234
                    """)
    void theFileDecidesTheMarkAtEverySplitSize(String delimiter, String values, String expected) {
        String text = "k" + delimiter + "n\na" + delimiter + values.replace("/", "\na" + delimiter);
        for (int split = 1; split <= text.length(); split++) {
            assertThat(new TableFile(text).rows(N, split)).containsExactly(expected.split(" "));
        }
    }

    @Test
    void aNumberInDoubtNamesTheOptionThatSettlesIt() {
        for (String text : List.of("k;n\na;1.234\n", "k;n\na;1,234\n", "k,n\na,\"1,234\"\n", "k\tn\na\t1,234\n")) {
            assertThat(new TableFile(text).rows(N))
                    .singleElement()
                    .asString()
                    .contains("234' in the column 'n'", "--decimal");
        }
        TableFile file = new TableFile("k;n\na;1.234\n");

        assertThat(file.rows(N.withDecimalMark(Table.DecimalMark.POINT))).containsExactly("1.234");
        assertThat(file.rows(N.withDecimalMark(Table.DecimalMark.COMMA))).containsExactly("1234");
    }

    @Test
    void aNumberWithTheOtherMarkIsRejected() {
        assertThat(new TableFile("k;n\na;1,5\na;2,5\na;3.5\n").rows(N).get(2)).contains("'3.5'", "decimal comma");
        assertThat(new TableFile("k,n\na,1.234\na,\"1,2\"\n").rows(N).get(0)).isEqualTo("1.234");
    }

    @Test
    void marksPastAHeadOfIntegersAreNeverGuessed() {
        TableFile file = new TableFile("k;n\n" + "a long key of no interest;1\n".repeat(50_000) + "a;2,5\na;1.234\n");

        for (int split : List.of(100_000, 1 << 30)) {
            List<String> rows = file.rows(N, split);
            assertThat(rows.get(50_000)).isEqualTo("2.5");
            assertThat(rows.get(50_001)).contains("--decimal");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
                    n\tpreis/12.500\t4,50/980\t6,25      ~ 12500/980
                    n,price/"1,200",4.50/"3,400",6.25    ~ 1200/3400
                    n;version/4,50;1.5/1.000;1.7         ~ 4.50/1000
                    n,ids/1.234,"1,2"/1.235,"1,2,3"      ~ 1.234/1.235
                    n;a;b/1.234;1,5;1.5                  ~ ! '1.234' in the column 'n' could have decimals or thousands.
                    k,n/a,$12.00/a,"$1,000.50"/a,0       ~ 12.00/1000.50/0
                    k,n/a,-$1/a,$-2/a, $ 3               ~ -1/-2/3
                    k;n/a;1,5 €/a;-2\u00A0€              ~ 1.5/-2
                    k,n/a,/a,12%/a,7.5%                  ~ /12/7.5
                    k,n/a,$1/a,€2                        ~ 1/! '€2' in the column 'n' has the unit €, and
                    k,n/a,5%/a,2                         ~ 5/! '2' in the column 'n' has no unit, and
                    k,n/a,2/a,$5                         ~ 2/! '$5' in the column 'n' has the unit $, and
                    k,n/a,$5%                            ~ ! '$5%' in the column 'n' is not a number.
                    k,n/a,-$-5                           ~ ! '-$-5' in the column 'n' is not a number.
                    k,n/a,$                              ~ ! '$' in the column 'n' is not a number.
                    """)
    void aColumnHasOneMarkAndOneUnit(String lines, String expected) {
        assertThat(new TableFile(lines.replace('/', '\n')).outcome(N)).startsWith(expected);
    }

    @Test
    void aUnitIsFoundBelowAHeadWithoutNumbers() {
        TableFile file = new TableFile("k,n\n" + "a,\n".repeat(100) + "a,$1\na,2\n");

        assertThat(file.outcome(N)).contains("/1/! '2' in the column 'n' has no unit");
    }

    @Test
    void wordsForNoValueAreCounted() {
        TableFile file = new TableFile("k,n\na,NA\na,n/a\na,NaN\na,NULL\na,\\N\na,\u00A0\na,#N/A\na,\na,-999\na,999\n");

        assertThat(file.outcome(N)).isEqualTo("////////-999/999 +7 cells");
        assertThat(file.outcome(N.withNulls(List.of("999")))).isEqualTo("////////-999/ +8 cells");
    }

    @Test
    void onlyATextWithoutDigitsIsOfferedAsNoValue() {
        assertThat(new TableFile("k,n\na,none\na,(3)\n").rows(N))
                .satisfiesExactly(
                        row -> assertThat(row).endsWith("--null."),
                        row -> assertThat(row).endsWith("is not a number."));
    }

    @Test
    void hugeNumbersAreRefused() {
        assertThat(new TableFile("n\n1e999999999\n" + "7".repeat(1001)).rows(N))
                .hasSize(2)
                .allMatch(row -> row.contains("past the limit"));
    }
}
