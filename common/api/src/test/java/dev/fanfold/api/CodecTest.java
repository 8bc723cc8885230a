package dev.fanfold.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class CodecTest {
    enum Size {
        SMALL,
        LARGE
    }

    record Inner(String name, int count) {}

    record Everything(
            Inner inner,
            List<String> tags,
            Optional<Double> score,
            Size size,
            BigDecimal price,
            Instant at,
            LocalDate day,
            boolean flag,
            char letter,
            Text text,
            String absent) {}

    record Endless(List<Endless> children) {}

    record Unsupported(Map<String, String> map) {}

    private final Random random = new Random(3);

    @Test
    void longsKeepTheirOrder() {
        check(Codec.LONG, Comparator.<Long>naturalOrder(), () -> random.nextLong() >> random.nextInt(64));
    }

    @Test
    void doublesKeepTheirOrder() {
        double[] odd = {0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE};
        check(
                Codec.DOUBLE,
                Comparator.<Double>naturalOrder(),
                () -> random.nextBoolean() ? odd[random.nextInt(odd.length)] : random.nextGaussian());
    }

    @Test
    void stringsKeepTheirOrder() {
        check(Codec.STRING, Comparator.<String>naturalOrder(), this::string);
    }

    @Test
    void recordsSortByEachComponentInTurn() {
        check(
                Codec.of(Inner.class),
                Comparator.comparing(Inner::name).thenComparing(Inner::count),
                () -> new Inner(string(), random.nextInt(600) - 300));
    }

    @Test
    void decimalsSortByValue() {
        Comparator<BigDecimal> order =
                Comparator.<BigDecimal>naturalOrder().thenComparing(n -> n.signum() < 0 ? -n.scale() : n.scale());
        check(new DecimalCodec(), order, () -> BigDecimal.valueOf(random.nextInt(250) - 125, random.nextInt(7) - 3));
    }

    @Test
    void everyKindOfComponentComesBackAndIsWrittenPlainly() {
        Codec<Everything> codec = Codec.of(Everything.class);
        Everything value = new Everything(
                new Inner("a\0b", -4),
                List.of("x", ""),
                Optional.of(0.5),
                Size.LARGE,
                new BigDecimal("1.50"),
                Instant.ofEpochSecond(7, 9),
                LocalDate.of(2020, 2, 29),
                true,
                'é',
                Text.of("t"),
                null);
        TextBuilder line = new TextBuilder();
        codec.format(value, line);

        assertThat(codec.decode(codec.encode(value, new TextBuilder()))).isEqualTo(value);
        assertThat(line).hasToString("a\0b -4 x, 0.5 LARGE 1.50 1970-01-01T00:00:07.000000009Z 2020-02-29 true é t ");
    }

    @Test
    void refusesWhatItCannotEncodeByName() {
        assertThatThrownBy(() -> Codec.of(Endless.class)).hasMessageContaining("contains itself");
        assertThatThrownBy(() -> Codec.of(Unsupported.class)).hasMessageContaining("java.util.Map");
    }

    private String string() {
        StringBuilder string = new StringBuilder();
        for (int i = random.nextInt(4); i > 0; i--) {
            string.append("\0\1aÿ".charAt(random.nextInt(4)));
        }
        return string.toString();
    }

    private static <T> void check(Codec<T> codec, Comparator<T> order, Supplier<T> values) {
        for (int round = 0; round < 2_000; round++) {
            T one = values.get();
            T other = values.get();
            int expected = Integer.signum(order.compare(one, other));

            assertThat(compare(codec, one, other)).as("%s and %s", one, other).isEqualTo(expected);
            assertThat(compare(codec.descending(), one, other)).isEqualTo(-expected);
        }
    }

    private static <T> int compare(Codec<T> codec, T one, T other) {
        Text bytes = codec.encode(one, new TextBuilder());
        assertThat(codec.decode(bytes)).isEqualTo(one);
        return Integer.signum(bytes.compareTo(codec.encode(other, new TextBuilder())));
    }
}
