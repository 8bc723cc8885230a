package dev.fanfold.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.api.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CsvPropertyTest {
    private static final Table ABC = Table.of(List.of("a", "b", "c"));

    private static final String[] PIECES = {
        "x",
        "y7",
        "é",
        "語",
        ",",
        ",",
        ";",
        "\t",
        " ",
        "\"",
        "\"",
        "\"\"",
        "\n",
        "\n",
        "\r\n",
        "\r",
        "\\",
        "a longer stretch"
    };

    @Test
    void anyBytesReadAsANaiveParserReadsThemAtAnySplitSize() {
        for (int seed = 0; seed < 3000 * TableFile.EFFORT; seed++) {
            Random random = new Random(seed);
            boolean padded = random.nextInt(4) == 0;
            boolean escapes = random.nextInt(3) == 0;
            StringBuilder body = new StringBuilder();
            for (int rows = random.nextInt(30); rows > 0; rows--) {
                for (int field = 0; field < 3; field++) {
                    String value = text(random, 4);
                    body.append(
                            random.nextInt(8) == 0
                                    ? value
                                    : spaces(random) + (escapes ? escape(value) : quote(value)) + spaces(random));
                    body.append(field < 2 ? "," : rows > 1 || random.nextBoolean() ? "\n" : "");
                }
            }
            TableFile file = new TableFile((padded ? "a, b, c\n" : "a,b,c\n") + body);
            Table table = ABC.withDelimiter(',').withHeaderLine(1).withEscape(escapes ? '\\' : '"');
            List<String> read = file.rows(table, 1 + random.nextInt(1 << random.nextInt(11)));

            assertThat(read.stream().map(row -> row.startsWith("! ") ? "!" : row))
                    .as("seed %d", seed)
                    .containsExactlyElementsOf(naive(body + "\n", padded, escapes));
        }
    }

    @Test
    void whatWasWrittenIsReadBackFromFilesLongerThanTheLookBack() {
        for (int seed = 0; seed < 150 * TableFile.EFFORT; seed++) {
            Random random = new Random(seed);
            String delimiter = List.of(",", ";", "\t", "|").get(random.nextInt(4));
            String lineEnd = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
            String ending = List.of("", "", delimiter, "\n").get(random.nextInt(4));
            boolean escapes = seed % 3 == 0;
            int oneQuotedIn = 1 << random.nextInt(12);
            StringBuilder file = new StringBuilder(String.join(delimiter, "a", "b", "c"));
            List<String> rows = new ArrayList<>();
            for (int row = random.nextInt(seed % 25 == 0 ? 30_000 : 600); row > 0; row--) {
                List<String> values = new ArrayList<>(List.of("r" + row));
                file.append(lineEnd).append(values.get(0));
                for (int field = 1; field < 3; field++) {
                    boolean quoted = random.nextInt(oneQuotedIn) == 0;
                    values.add(quoted ? text(random, 6) + ending : "v".repeat(random.nextInt(9)));
                    file.append(delimiter)
                            .append(
                                    !quoted
                                            ? values.get(field)
                                            : escapes ? escape(values.get(field)) : quote(values.get(field)));
                }
                rows.add(String.join("|", values));
            }

            Table table = escapes ? ABC.withEscape('\\') : ABC.withQuote(Table.Quote.DOUBLE);

            assertThat(new TableFile(file.toString()).limit(400).rows(table, 20 + random.nextInt(3000)))
                    .as("seed %d", seed)
                    .isEqualTo(rows);
        }
    }

    @Test
    void everyLineIsReadOrCountedWhateverTheSplitsAndTheColumns() {
        String[] lines = {"x,1,2", "y,3,NA", "", ",,", "a,b,c", "\uFEFFa,b,c", "\uFEFF\"z,z\",5,6", "# a, b, c", "short"
        };
        for (int seed = 0; seed < 150 * TableFile.EFFORT; seed++) {
            Random random = new Random(seed);
            String lineEnd = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
            StringBuilder text = new StringBuilder(String.join(lineEnd, "# made today", "a,b,c", "x,1,2", ""));
            int count = random.nextInt(20);
            for (int line = 0; line < count; line++) {
                text.append(lines[random.nextInt(lines.length)]).append(lineEnd);
            }
            TableFile file = new TableFile(text.toString());
            String outcome = file.outcome(ABC, 1 + random.nextInt(40));
            String[] parts = outcome.split(" \\+", -1);
            int accounted = parts[0].split("/", -1).length;
            for (int i = 1; i < parts.length; i++) {
                accounted += Integer.parseInt(parts[i].split(" ", 2)[0]);
            }

            assertThat(accounted).as("seed %d: %s", seed, outcome).isEqualTo(count + 2);
            assertThat(file.outcome(ABC, 1 << 30)).as("seed %d", seed).isEqualTo(outcome);
            assertThat(file.rows(Table.of(List.of()))).as("seed %d", seed).hasSameSizeAs(file.rows(ABC));
        }
    }

    @Test
    void theLookBackIsBoundedWhereNoQuoteSettlesIt() throws Exception {
        for (String row : List.of("1,2,3\n", "1,\"\",3\n", "1,\"ends with a line break\n\",3\n")) {
            TableFile file = new TableFile("a,b,c\n" + row.repeat(200_000)).limit(10_000);
            long lastRow = file.end() - row.length();

            assertThat(TableFormats.rows(ABC).boundary(file, lastRow - 2)).isEqualTo(lastRow);
            assertThat(file.bytesRead).as(row).isLessThan(60_000);
        }
    }

    @Test
    void valuesLongerThanTheBufferStayWhole() {
        String line = "é,".repeat(500_000);
        String lines = "p\nb,9,\"q\"\n".repeat(100_000);
        TableFile file = new TableFile("a,b,c\n1," + quote(line) + ",2\n3," + quote(lines) + ",4\n5,6,7");

        for (int split : List.of(100_000, 1 << 30)) {
            assertThat(file.rows(ABC, split)).isEqualTo(List.of("1|" + line + "|2", "3|" + lines + "|4", "5|6|7"));
        }
    }

    @Test
    void rowsOverTheLimitsFailAtEverySplitSize() {
        String head = "a,b,c\n" + "1,2,3\n".repeat(10);
        for (int split = 1; split < 400; split += 7) {
            int size = split;
            assertThatThrownBy(() -> new TableFile(head + "x".repeat(300) + ",2,3\n4,5,6\n")
                            .limit(100)
                            .rows(ABC, size))
                    .hasMessage("too long at 66");
            assertThatThrownBy(() -> new TableFile(head + "1,\"2,3\n" + "4,5,6\n".repeat(50))
                            .limit(100)
                            .rows(ABC, size))
                    .hasMessageContaining("a quote in this row is still open");
        }
        assertThatThrownBy(() -> new TableFile(head + ",".repeat(3_000_000)).rows(ABC))
                .hasMessageContaining("more than 1000000 fields");
    }

    private static String text(Random random, int maxPieces) {
        StringBuilder text = new StringBuilder();
        for (int count = random.nextInt(maxPieces); count > 0; count--) {
            text.append(PIECES[random.nextInt(PIECES.length)]);
        }
        return text.toString();
    }

    private static String spaces(Random random) {
        return random.nextInt(30) == 0 ? " " : "";
    }

    private static String quote(String value) {
        return '"' + value.replace("\"", "\"\"") + '"';
    }

    private static String escape(String value) {
        return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    /** Reads one character at a time from the start, and gives "!" for a bad row. */
    private static List<String> naive(String text, boolean padded, boolean escapes) {
        List<String> rows = new ArrayList<>();
        List<String> values = new ArrayList<>();
        boolean runaway = false;
        for (int at = 0; at < text.length(); at++) {
            int start = at;
            while (text.charAt(at) == ' ') {
                at++;
            }
            start = padded ? at : start;
            StringBuilder inside = null;
            if (text.charAt(at) == '"') {
                inside = new StringBuilder();
                for (at++; at < text.length() && (text.charAt(at) != '"' || text.charAt(++at) == '"'); at++) {
                    if (escapes && (text.startsWith("\\\"", at) || text.startsWith("\\\\", at))) {
                        at++;
                    }
                    inside.append(text.charAt(at));
                }
                if (at == text.length()) {
                    rows.add("!");
                    return rows;
                }
            }
            int closed = at;
            while (",\r\n".indexOf(text.charAt(at)) < 0) {
                at++;
            }
            String raw = padded ? text.substring(start, at).replaceAll(" +\\z", "") : text.substring(start, at);
            boolean wrapped = inside != null && text.substring(closed, at).matches(" *");
            runaway |= !wrapped && (raw.contains("\n") || raw.contains("\r"));
            values.add(wrapped ? inside.toString() : raw);
            if (text.charAt(at) != ',') {
                if (!String.join("", values).isBlank()) {
                    boolean fits = values.size() >= 3
                            && String.join("", values.subList(3, values.size())).isBlank();
                    rows.add(fits && !runaway ? String.join("|", values.subList(0, 3)) : "!");
                }
                values.clear();
                runaway = false;
            }
        }
        return rows;
    }
}
