package dev.fanfold.jobs.checksum;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Random checksum lists, whole and damaged, against what was written and against a grammar in regular expressions. */
class SumLineTest {
    private static final String AWKWARD = "an0r  \t*()=#\\\n\r\u00E9\u00FF";
    private static final Map<Integer, Algorithm> BY_DIGITS =
            Map.of(32, Algorithm.MD5, 40, Algorithm.SHA1, 64, Algorithm.SHA256, 128, Algorithm.SHA512);
    private static final Pattern PLAIN =
            Pattern.compile("[ \t]*(?<escaped>\\\\)?(?<hex>\\p{XDigit}+)[ \t][ *]?(?<name>.+)", Pattern.DOTALL);
    private static final Pattern TAGGED = Pattern.compile(
            "[ \t]*(?<escaped>\\\\)?\\s*(?<tag>\\w+)\\s*\\((?<name>.+)\\)[ \t]*=[ \t]*(?<hex>\\p{XDigit}+)",
            Pattern.DOTALL);

    private final Random random = new Random(1);

    @Test
    void aListGivesBackWhatWasWritten() throws IOException {
        List<SumLine> written = new ArrayList<>();
        StringBuilder list = new StringBuilder();
        for (int i = 0; i < 2_000; i++) {
            SumLine sum = randomSum();
            written.add(sum);
            list.append(pick("", "", "\n", " \r\n", "# note\n"))
                    .append(line(sum))
                    .append(pick("\n", "\r\n"));
        }

        List<SumLine> read = new ArrayList<>();
        ListReader reader =
                new ListReader(new ByteArrayInputStream(list.toString().getBytes(ISO_8859_1)));
        for (String line; (line = reader.next()) != null; ) {
            read.add(SumLine.parse(line));
        }
        assertThat(read).isEqualTo(written);
    }

    @Test
    void anEditedLineIsReadAsTheGrammarSays() {
        int damaged = 0;
        for (int i = 0; i < 10_000; i++) {
            StringBuilder line = new StringBuilder(line(randomSum()));
            // All that is not a digit lies near an end.
            int distance = random.nextInt(12);
            int at = random.nextBoolean() ? distance : line.length() - 1 - distance;
            line.replace(at, at + random.nextInt(3), awkward(random.nextInt(2)));

            SumLine expected = byGrammar(line.toString());
            assertThat(SumLine.parse(line.toString())).as("%s", line).isEqualTo(expected);
            damaged += expected == null ? 1 : 0;
        }
        assertThat(damaged).isBetween(1_000, 9_000);
    }

    private static SumLine byGrammar(String line) {
        Matcher tagged = TAGGED.matcher(line);
        Matcher match = tagged.matches() ? tagged : PLAIN.matcher(line);
        Algorithm algorithm = match.matches() ? BY_DIGITS.get(match.group("hex").length()) : null;
        if (algorithm == null || (match == tagged && !tagged.group("tag").equals(algorithm.name()))) {
            return null;
        }
        String name = match.group("name");
        if (match.group("escaped") == null) {
            return new SumLine(algorithm, match.group("hex"), name);
        }
        return name.matches("([^\\\\]|\\\\[\\\\nr])+")
                ? new SumLine(algorithm, match.group("hex"), name.translateEscapes())
                : null;
    }

    private SumLine randomSum() {
        int digits = Integer.parseInt(pick("32", "40", "64", "128"));
        byte[] digest = new byte[digits / 2];
        random.nextBytes(digest);
        return new SumLine(BY_DIGITS.get(digits), HexFormat.of().formatHex(digest), awkward(1 + random.nextInt(8)));
    }

    private String line(SumLine sum) {
        String name = sum.name().replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
        String mark = name.equals(sum.name()) ? "" : "\\";
        TextBuilder own = new TextBuilder();
        SumLine.format(Text.of(HexFormat.of().parseHex(sum.hex())), sum.nameBytes(), own);
        return pick(
                new String(own.text().toByteArray(), ISO_8859_1),
                mark + sum.hex() + " *" + name,
                mark + sum.algorithm() + " (" + name + ") = " + sum.hex(),
                mark + sum.algorithm() + "(" + name + ")= " + sum.hex());
    }

    private String awkward(int length) {
        StringBuilder text = new StringBuilder();
        while (text.length() < length) {
            text.append(AWKWARD.charAt(random.nextInt(AWKWARD.length())));
        }
        return text.toString();
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
