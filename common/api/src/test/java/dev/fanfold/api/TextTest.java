package dev.fanfold.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.unstable.bytes.Utf8;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TextTest {
    private static final Pattern WORD = Pattern.compile("\\p{L}[\\p{L}\\p{M}]*");
    private static final String[] PIECES = {
        "a",
        "Z",
        "word",
        " ",
        "\n",
        "@",
        "[",
        "`",
        "{",
        "7",
        "\0",
        "é",
        "\u0301",
        "ж",
        "語",
        "…",
        "\u20DD",
        "क",
        "\u093F",
        "한",
        "×",
        "😀",
        "𐐀",
        "x".repeat(70)
    };
    private static final int ROUNDS = 5_000 * Integer.getInteger("fanfold.fuzz", 1);

    @Test
    void findsTheWordsThatARegexFinds() {
        Random random = new Random(1);
        Text text = new Text();
        for (int round = 0; round < ROUNDS; round++) {
            StringBuilder string = new StringBuilder();
            for (int i = random.nextInt(round % 50 == 0 ? 2000 : 80); i > 0; i--) {
                string.append(PIECES[random.nextInt(PIECES.length)]);
            }
            // Letters on both sides must not leak into the view.
            String after = "z".repeat(random.nextInt(10));
            byte[] padded = ("abc" + string + after).getBytes(UTF_8);
            List<String> words = new ArrayList<>();
            text.set(padded, 3, padded.length - 3 - after.length()).words().forEach(word -> words.add(word.toString()));

            assertThat(words).isEqualTo(wordsByRegex(string));
        }
    }

    @Test
    void eachCharacterOfTwoBytesJoinsAWordAsTheRegexSays() {
        for (int codePoint = 0x80; codePoint < 0x800; codePoint++) {
            String character = Character.toString(codePoint);
            String string = " ".repeat(codePoint % 67) + character + " a" + character + "b";
            List<String> words = new ArrayList<>();
            Text.of(string).words().forEach(word -> words.add(word.toString()));

            assertThat(words).isEqualTo(wordsByRegex(string));
        }
    }

    @Test
    void wordsOfOneTextCanBeNested() {
        Text text = Text.of("a b");
        List<String> pairs = new ArrayList<>();
        for (Text one : text.words()) {
            for (Text other : text.words()) {
                pairs.add(one + "" + other);
            }
        }
        assertThat(pairs).containsExactly("aa", "ab", "ba", "bb");
    }

    @Test
    void findsTheInvalidByteThatTheJdkFinds() {
        int[] interesting = {
            0x41, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC2, 0xDF, 0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF5
        };
        Random random = new Random(2);
        for (int round = 0; round < 10 * ROUNDS; round++) {
            TextBuilder builder = new TextBuilder();
            for (int i = random.nextInt(12); i > 0; i--) {
                builder.append(PIECES[random.nextInt(PIECES.length)]);
            }
            for (int i = random.nextInt(5); i > 0; i--) {
                builder.appendByte(interesting[random.nextInt(interesting.length)]);
            }
            byte[] bytes = builder.append(PIECES[random.nextInt(PIECES.length)].repeat(random.nextInt(3) * 10))
                    .text()
                    .toByteArray();
            ByteBuffer in = ByteBuffer.wrap(bytes);
            boolean invalid = UTF_8.newDecoder()
                    .decode(in, CharBuffer.allocate(bytes.length), true)
                    .isError();

            assertThat(Utf8.firstInvalid(bytes, 0, bytes.length)).isEqualTo(invalid ? in.position() : -1);
        }
    }

    @Test
    void appendsNumbersAsTheJdkPrintsThem() {
        for (long number : new long[] {
            0, 9, 10, -1, -10, 999_999_999_999_999_999L, 1_000_000_000_000_000_000L, Long.MAX_VALUE, Long.MIN_VALUE
        }) {
            assertThat(new TextBuilder().append(number)).hasToString(Long.toString(number));
        }
        Random random = new Random(1);
        LongStream.concat(
                        LongStream.range(0, 10_000)
                                .flatMap(four -> LongStream.of(four, four * 10_001, -four * 100_000_000)),
                        random.longs(20_000).map(bits -> bits >> random.nextInt(Long.SIZE)))
                .forEach(number ->
                        assertThat(new TextBuilder().append(number).toString()).isEqualTo(Long.toString(number)));
    }

    @Test
    void shortTextsAreCopiedAndComparedWhereverTheyLieInTheirArrays() {
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            byte[] bytes = new byte[random.nextInt(48)];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = (byte) (random.nextInt(12) == 0 ? 1 : 0);
            }
            int length = random.nextInt(bytes.length + 1);
            Text one = new Text().set(bytes, random.nextInt(bytes.length - length + 1), length);
            Text other = new Text().set(bytes, random.nextInt(bytes.length - length + 1), length);

            assertThat(one.equals(other)).isEqualTo(Arrays.equals(one.toByteArray(), other.toByteArray()));
            assertThat(new TextBuilder().append(one).append(other).toString()).isEqualTo(one.toString() + other);
        }
    }

    private static List<String> wordsByRegex(CharSequence string) {
        return WORD.matcher(string).results().map(match -> match.group()).toList();
    }
}
