package dev.fanfold.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.api.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;

class JsonRowsTest {
    private static final Table K = Table.of(List.of("k"));
    private static final List<String> PATHS = List.of("a", "b.a", "b.b.c", "a long word");

    private static final String[] SCALARS = {
        "0", "-1", "12345678901234", "1.50", "2E+3", "-0e-1", "true", "false", "null"
    };
    private static final String[] KEYS = {
        "a",
        "b",
        "b",
        "c",
        "b.a",
        "\\u0061",
        "",
        "a long word",
        "a long worm",
        "a key of so many bytes that it is never remembered"
    };
    private static final String[] CHARACTERS = {
        "x",
        "some words",
        "é",
        "語",
        "\\\"",
        "\\\\",
        "\\/",
        "\\n",
        "\\t",
        "\\u0000",
        "\\u00e9",
        "\\u8A9E",
        "\\ud83d\\ude00",
        "{",
        "!",
        "#",
        "]",
        " "
    };

    @Test
    void linesReadAsJacksonReadsThemEvenWhenDamaged() {
        Table table = Table.of(PATHS).withFormat(Table.Format.JSONL).withSparse(true);
        for (int seed = 0; seed < 1000 * TableFile.EFFORT; seed++) {
            Random random = new Random(seed);
            StringJoiner file = new StringJoiner(random.nextBoolean() ? "\n" : "\r\n\n");
            List<String> expected = new ArrayList<>();
            for (int rows = 0; rows < 20; rows++) {
                StringBuilder line = new StringBuilder(object(random, 3));
                if (random.nextBoolean()) {
                    int at = random.nextInt(line.length());
                    String damage = "{}[]\",:\\-+.01eEtx \t\u0001";
                    int pick = random.nextInt(damage.length());
                    line.replace(at, at + random.nextInt(2), damage.substring(pick, pick + random.nextInt(2)));
                }
                file.add(line);
                expected.add(jackson(line.toString()));
            }
            List<String> read = new TableFile(file.toString()).rows(table, 1 + random.nextInt(2000));

            assertThat(read.stream().map(row -> row.startsWith("! not valid JSON") ? "bad" : row))
                    .as("seed %d", seed)
                    .containsExactlyElementsOf(expected);
        }
    }

    @Test
    void theFormatIsFoundAndAnExactKeyBeatsAnotherCase() {
        assertThat(new TableFile("{\"a long WORD\":1}").rows(Table.of(List.of("a long word"))))
                .containsExactly("1");
        assertThat(new TableFile("\n {\"K\":1}\n{\"k\":2,\"K\":3}\n{}\n").rows(K))
                .containsExactly("1", "2", "");
    }

    @Test
    void longStringsReadAsJacksonReadsThemEvenWhenDamaged() {
        Table table = Table.of(PATHS).withFormat(Table.Format.JSONL).withSparse(true);
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            StringBuilder text = new StringBuilder();
            int kinds = 1 + random.nextInt(CHARACTERS.length);
            random.ints(random.nextInt(200), 0, kinds).forEach(kind -> text.append(CHARACTERS[kind]));
            if (round % 3 == 0) {
                text.insert(random.nextInt(text.length() + 1), "\\\"\tn".charAt(random.nextInt(4)));
            }
            String line = "{\"a\":\"" + text + "\"}";

            assertThat(new TableFile(line)
                            .rows(table, 1 << 20).stream().map(row -> row.startsWith("! not valid JSON") ? "bad" : row))
                    .as(line)
                    .containsExactly(jackson(line));
        }
    }

    @Test
    void aKeyAtTheSamePlaceInAnotherObjectIsAnotherField() {
        TableFile file =
                new TableFile("{\"b\":{\"a\":1}}\n{\"b\":{},\"a\":2}\n{\"c\":{\"a\":3}}\n{\"b\":{\"a\": 4}}\n");

        assertThat(file.rows(Table.of(List.of("a", "b.a")))).containsExactly("|1", "2|", "|", "|4");
    }

    @Test
    void numbersMayBeStringsAndOnlyThoseFollowTheDecimalMark() {
        Table n = Table.of(List.of()).withNumbers(List.of("n"));
        TableFile file = new TableFile("{\"n\":1.234}\n{\"n\":\"1.234\"}\n{\"n\":null}\n{\"n\":true}");

        assertThat(file.rows(n))
                .containsExactly(
                        "1.234",
                        "1.234",
                        "",
                        "! 'true' in the column 'n' is not a number. If it stands for no value, name it with --null.");
        assertThat(file.rows(n.withDecimalMark(Table.DecimalMark.COMMA))).startsWith("1.234", "1234");
    }

    @Test
    void pythonsNanIsNoValueAndItsInfinityNoNumber() {
        TableFile file = new TableFile("{\"k\":\"a\",\"n\":NaN}\n{\"k\":NaN,\"n\":1,\"x\":[Infinity,-Infinity]}\n");

        assertThat(file.outcome(K.withNumbers(List.of("n")))).isEqualTo("a|/|1 +2 cells");
        assertThat(new TableFile("{\"n\":-Infinity}")
                        .outcome(Table.of(List.of()).withNumbers(List.of("n"))))
                .startsWith("! '-Infinity' in the column 'n' is not a number.");
    }

    @Test
    void blankLinesAreCountedAndMarksPassedOver() {
        assertThat(new TableFile("{\"k\":1}\r\n\r\n \n\uFEFF{\"k\":2}\r\n").outcome(K))
                .isEqualTo("1/2 +2 blank");
    }

    @Test
    void numbersInStringsShareOneUnit() {
        assertThat(new TableFile("{}\n{\"n\":\"$1.50\"}\n{\"n\":\"$2\"}\n{\"n\":\"3%\"}\n")
                        .outcome(Table.of(List.of()).withNumbers(List.of("n"))))
                .startsWith("/1.50/2/! '3%' in the column 'n' has the unit %");
    }

    @Test
    void aFieldIsUnknownOnlyIfNoRowOfTheFileHasIt() {
        String rows = "{\"user\":{\"id\":1},\"tags\":[2]}\n".repeat(50_000);
        for (int split : List.of(300_000, 1 << 30)) {
            assertThat(new TableFile(rows + "{\"k\":\"late\"}").rows(K, split))
                    .hasSize(50_001)
                    .endsWith("late");
            assertThatThrownBy(() -> new TableFile(rows).rows(K, split))
                    .hasMessageContainingAll("no row has the field 'k'", "'user.id', 'tags'", "--sparse");
        }
    }

    @Test
    void anArrayOfObjectsIsRefusedAsAWhole() {
        assertThatThrownBy(() -> new TableFile("[\n  {\n    \"k\": 1\n  }\n]\n").rows(K))
                .hasMessageContaining("this is a JSON array");
    }

    @Test
    void badLinesSayWhy() {
        String deep = "{\"k\":" + "[".repeat(100_000);
        String text =
                "// exported today\n" + deep + "\n{\"k\":\"\\ud83d\"}\n{\"k\":\"é\"}\n{\"k\":1}{\"k\":2}\n{\"k\":3}";

        assertThat(new TableFile(text.getBytes(ISO_8859_1)).rows(K))
                .satisfiesExactly(
                        row -> assertThat(row).contains("one object on each line"),
                        row -> assertThat(row).contains("deeper than the limit of 500"),
                        row -> assertThat(row).contains("half of a surrogate pair"),
                        row -> assertThat(row).contains("--encoding"),
                        row -> assertThat(row).contains("at byte 8", "the end of the line"),
                        row -> assertThat(row).isEqualTo("3"));
    }

    private static String object(Random random, int depth) {
        StringJoiner members = new StringJoiner(space(random) + "," + space(random), "{" + space(random), "}");
        for (int count = random.nextInt(5); count > 0; count--) {
            String key = KEYS[random.nextInt(KEYS.length)];
            members.add('"' + key + '"' + space(random) + ":" + space(random) + value(random, depth - 1));
        }
        return members.toString();
    }

    private static String value(Random random, int depth) {
        int kind = random.nextInt(depth > 0 ? 5 : 2);
        if (kind == 0) {
            return SCALARS[random.nextInt(SCALARS.length)];
        }
        if (kind > 2) {
            return object(random, depth);
        }
        StringJoiner parts = kind == 1 ? new StringJoiner("", "\"", "\"") : new StringJoiner(", ", "[", "]");
        for (int count = random.nextInt(4); count > 0; count--) {
            parts.add(kind == 1 ? CHARACTERS[random.nextInt(CHARACTERS.length)] : value(random, depth - 1));
        }
        return parts.toString();
    }

    private static String space(Random random) {
        return List.of("", "", "", " ", "\t ").get(random.nextInt(5));
    }

    private static String jackson(String line) {
        String[] values = {"", "", "", ""};
        try (JsonParser parser = JsonMapper.shared().createParser(line)) {
            boolean valid = parser.nextToken() == JsonToken.START_OBJECT
                    && readObject(parser, line, "", values)
                    && parser.nextToken() == null;
            return valid ? String.join("|", values) : "bad";
        } catch (JacksonException e) {
            return "bad";
        }
    }

    /** Returns false if a wanted string cannot be written in UTF-8. */
    private static boolean readObject(JsonParser parser, String line, String prefix, String[] values) {
        boolean whole = true;
        while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
            String path = prefix + parser.currentName();
            JsonToken token = parser.nextToken();
            int start = (int) parser.currentTokenLocation().getCharOffset();
            String value = token == JsonToken.VALUE_NULL ? "" : parser.getString();
            if (token == JsonToken.START_OBJECT) {
                whole &= readObject(parser, line, path + ".", values);
            }
            if (token.isStructStart()) {
                parser.skipChildren();
                value = line.substring(start, (int) parser.currentLocation().getCharOffset());
            }
            if (PATHS.contains(path)) {
                values[PATHS.indexOf(path)] = value;
                whole &= value.codePoints().noneMatch(point -> Character.getType(point) == Character.SURROGATE);
            }
        }
        return whole;
    }
}
