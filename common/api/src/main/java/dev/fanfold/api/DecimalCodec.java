package dev.fanfold.api;

import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * Orders decimals by value and then by scale, so that, as for {@link BigDecimal#equals}, 1.0 and 1.00 differ.
 *
 * <pre>
 * sign (0, 1 or 2) | exponent | digits without trailing zeros, as a field | scale
 * </pre>
 *
 * All after the sign is inverted for a negative number.
 */
final class DecimalCodec implements Codec<BigDecimal> {
    @Override
    public Text encode(BigDecimal value, TextBuilder scratch) {
        BigDecimal magnitude = value.abs().stripTrailingZeros();
        scratch.appendByte(value.signum() + 1);
        OrderedLongs.append((long) magnitude.precision() - magnitude.scale(), scratch);
        scratch.appendField(Text.of(magnitude.unscaledValue().toString()));
        OrderedLongs.append(value.scale(), scratch);
        return (value.signum() < 0 ? scratch.invert(1) : scratch).text();
    }

    @Override
    public BigDecimal decode(Text bytes) {
        boolean negative = bytes.byteAt(0) == 0;
        Text plain = negative ? new TextBuilder().append(bytes).invert(1).text() : bytes;
        TextBuilder digits = new TextBuilder();
        int scaleAt = digits.readField(plain, 1 + OrderedLongs.sizeAt(plain, 1));
        int strippedScale = (int) (digits.length() - OrderedLongs.read(plain, 1));
        BigDecimal magnitude = new BigDecimal(new BigInteger(digits.toString()), strippedScale)
                .setScale((int) OrderedLongs.read(plain, scaleAt));
        return negative ? magnitude.negate() : magnitude;
    }

    @Override
    public void format(BigDecimal value, TextBuilder out) {
        out.append(value.toPlainString());
    }
}
