package dev.fanfold.jobs.groupby;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.TextBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DecimalWriterTest {
    private final DecimalWriter writer = new DecimalWriter();
    private final TextBuilder out = new TextBuilder();
    private final Random random = new Random(1);

    @Test
    void writesWhatBigDecimalWrites() {
        for (int round = 0; round < 50_000; round++) {
            BigInteger digits = digits(86);
            int scale = random.nextInt(1 << random.nextInt(7));

            writer.append(digits.shiftRight(Long.SIZE).longValue(), digits.longValue(), scale, out.clear());

            assertThat(out).hasToString(plain(new BigDecimal(digits, scale)));
        }
    }

    @Test
    void meansAreRoundedAsBigDecimalRoundsThem() {
        for (int round = 0; round < 50_000; round++) {
            long digits = digits(63).longValueExact();
            BigDecimal sum = BigDecimal.valueOf(digits, random.nextInt(1 << random.nextInt(7)));
            long count =
                    random.nextBoolean() ? 1L << random.nextInt(16) : 1 + random.nextLong(DecimalWriter.MAX_DIVISOR);
            int decimals = Math.max(0, sum.stripTrailingZeros().scale()) + 12;

            writer.appendMean(digits, sum.scale(), count, out.clear());

            assertThat(out).hasToString(plain(sum.divide(BigDecimal.valueOf(count), decimals, RoundingMode.HALF_EVEN)));
        }
    }

    /** Favours numbers that end in zeros, both binary and decimal. */
    private BigInteger digits(int maxBits) {
        BigInteger factor =
                BigInteger.valueOf(random.nextBoolean() ? 2 : 10).pow(random.nextInt(1 << random.nextInt(8)));
        BigInteger digits = new BigInteger(random.nextInt(maxBits + 1), random).multiply(factor);
        return digits.bitLength() > maxBits ? digits(maxBits) : random.nextBoolean() ? digits.negate() : digits;
    }

    private static String plain(BigDecimal value) {
        return value.stripTrailingZeros().toPlainString();
    }
}
