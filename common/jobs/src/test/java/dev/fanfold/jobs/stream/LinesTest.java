package dev.fanfold.jobs.stream;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Run with {@code -Dlines.seeds=N} for a longer comparison. */
class LinesTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = ' ',
            value = {"false ([^\\n]*+)(\\n|(?<=[^\\n])\\z)", "true ([^\\r\\n]*+)(\\r\\n?|\\n|(?<=[^\\r\\n])\\z)"})
    void findsTheLinesThatARegularExpressionFinds(boolean endsAtReturn, String line) throws IOException {
        for (int seed = 0; seed < Integer.getInteger("lines.seeds", 1000); seed++) {
            Random random = new Random(seed);
            String text = randomText(random, seed % 100 == 0 ? 3 * Lines.BLOCK_BYTES : 3);
            List<String> found = new ArrayList<>();
            for (Lines lines = new Lines(inPieces(text, random), endsAtReturn, new Origin("text", 0, 1 << 30));
                    lines.next(); ) {
                found.add(lines.offset() + ":" + lines.line());
            }

            assertThat(found)
                    .as("seed %d", seed)
                    .isEqualTo(Pattern.compile(line)
                            .matcher(text)
                            .results()
                            .filter(match -> !match.group().isEmpty())
                            .map(match -> match.start() + ":" + match.group(1))
                            .toList());
        }
    }

    private static String randomText(Random random, int longestRun) {
        StringBuilder text = new StringBuilder();
        for (int pieces = random.nextInt(20); pieces > 0; pieces--) {
            text.append(
                    List.of("\n", "\r", "x".repeat(random.nextInt(longestRun))).get(random.nextInt(3)));
        }
        return text.toString();
    }

    private static InputStream inPieces(String text, Random random) {
        return new ByteArrayInputStream(text.getBytes(US_ASCII)) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, 1 + random.nextInt(1 + text.length() / 4)));
            }
        };
    }
}
