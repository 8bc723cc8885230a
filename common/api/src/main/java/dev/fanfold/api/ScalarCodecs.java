package dev.fanfold.api;

/** The codecs behind the constants of {@link Codec}. */
final class ScalarCodecs {
    private ScalarCodecs() {}

    /** A codec whose encoded bytes are also what the output shows. */
    private abstract static class Verbatim<T> implements Codec<T> {
        @Override
        public final Text encode(T value, TextBuilder scratch) {
            if (value instanceof Text text) {
                return text;
            }
            format(value, scratch);
            return scratch.text();
        }

        @Override
        public final void formatEncoded(Text bytes, TextBuilder out) {
            out.append(bytes);
        }
    }

    static final class OfText extends Verbatim<Text> {
        @Override
        public Text decode(Text bytes) {
            return bytes;
        }

        @Override
        public void format(Text value, TextBuilder out) {
            out.append(value);
        }
    }

    static final class OfString extends Verbatim<String> {
        @Override
        public String decode(Text bytes) {
            return bytes.toString();
        }

        @Override
        public void format(String value, TextBuilder out) {
            out.append(value);
        }
    }

    static final class OfBytes extends Verbatim<byte[]> {
        @Override
        public byte[] decode(Text bytes) {
            return bytes.toByteArray();
        }

        @Override
        public void format(byte[] value, TextBuilder out) {
            out.append(value, 0, value.length);
        }
    }

    static final class OfNone extends Verbatim<None> {
        @Override
        public None decode(Text bytes) {
            return None.NONE;
        }

        @Override
        public void format(None value, TextBuilder out) {}
    }

    static final class OfLong implements Codec<Long> {
        @Override
        public Text encode(Long value, TextBuilder scratch) {
            return OrderedLongs.append(value, scratch).text();
        }

        @Override
        public Long decode(Text bytes) {
            return OrderedLongs.read(bytes, 0);
        }

        @Override
        public void format(Long value, TextBuilder out) {
            out.append(value.longValue());
        }

        @Override
        public void formatEncoded(Text bytes, TextBuilder out) {
            out.append(OrderedLongs.read(bytes, 0));
        }
    }

    static final class OfDouble implements Codec<Double> {
        @Override
        public Text encode(Double value, TextBuilder scratch) {
            return OrderedLongs.append(flipNegative(Double.doubleToLongBits(value)), scratch)
                    .text();
        }

        @Override
        public Double decode(Text bytes) {
            return Double.longBitsToDouble(flipNegative(OrderedLongs.read(bytes, 0)));
        }

        @Override
        public void format(Double value, TextBuilder out) {
            out.append(value.toString());
        }

        /** A negative double's bits grow with its magnitude; this makes them shrink, and undoes itself. */
        private static long flipNegative(long bits) {
            return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
        }
    }
}
