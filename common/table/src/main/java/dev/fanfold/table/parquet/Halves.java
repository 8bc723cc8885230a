package dev.fanfold.table.parquet;

import dev.fanfold.table.value.Type;

/** Floats of 16 bits, which Java knows only from release 20 on. */
final class Halves {
    private static final int EXPONENT = 0x7C00;
    private static final int MAGNITUDE = 0x7FFF;
    private static final int EXTRA_FRACTION_BITS = 13;

    /** The exponents' biases differ by so much. */
    private static final float BIAS = 0x1p112f;

    private Halves() {}

    static float toFloat(int half) {
        int shifted = (half & MAGNITUDE) << EXTRA_FRACTION_BITS;
        int magnitude = (half & EXPONENT) == EXPONENT
                ? shifted | Float.floatToRawIntBits(Float.POSITIVE_INFINITY)
                : Float.floatToRawIntBits(Float.intBitsToFloat(shifted) * BIAS);
        return Float.intBitsToFloat((half >>> 15) << 31 | magnitude);
    }

    /** Refuses a number that would change. */
    static int fromFloat(float number) {
        int bits = Float.floatToRawIntBits(Float.isFinite(number) ? number / BIAS : number);
        int half = (bits >>> 31) << 15 | ((bits >>> EXTRA_FRACTION_BITS) & MAGNITUDE);
        if (Float.compare(toFloat(half), number) != 0) {
            throw StoredForm.unfit(Float.toString(number), Type.FLOAT);
        }
        return half;
    }
}
