package dev.fanfold.api;

import java.util.List;

/**
 * Turns values into bytes whose unsigned order is the values' order, and into text for the output. Equal values must
 * give equal bytes. Codecs hold no state, so tasks share them.
 */
@SuppressWarnings("ClassInitializationDeadlock") // Only this interface ever initialises the classes of its constants.
public interface Codec<T> {
    /** Borrowed bytes in byte order, which for UTF-8 is code point order. Nothing is copied or allocated. */
    Codec<Text> TEXT = new ScalarCodecs.OfText();

    /** Strings in code point order. */
    Codec<String> STRING = new ScalarCodecs.OfString();

    Codec<Long> LONG = new ScalarCodecs.OfLong();

    /** Doubles in the order of {@link Double#compare}. */
    Codec<Double> DOUBLE = new ScalarCodecs.OfDouble();

    Codec<byte[]> BYTES = new ScalarCodecs.OfBytes();

    /** No value, for pairs that are only a key. Emit {@link None#NONE}. */
    Codec<None> NONE = new ScalarCodecs.OfNone();

    /**
     * Returns a codec that orders records by their components in turn, and writes those with spaces between. A
     * component is a primitive or its box, a {@code String}, {@code Text}, {@code byte[]}, {@code BigDecimal},
     * {@code Instant}, {@code LocalDate}, an enum, another record, or a {@code List} or {@code Optional} of one of
     * these. It may be null, which sorts first.
     */
    static <R extends Record> Codec<R> of(Class<R> type) {
        return new RecordCodec<>(type, List.of());
    }

    /** Returns the value's bytes: either those of the empty {@code scratch} after appending to it, or its own. */
    Text encode(T value, TextBuilder scratch);

    /** Returns the value of these bytes, all of them. It may borrow them. */
    T decode(Text bytes);

    /** Appends the value as the output shows it. */
    void format(T value, TextBuilder out);

    /** Appends the value of these bytes as the output shows it. Overriding this only saves the decoding. */
    default void formatEncoded(Text bytes, TextBuilder out) {
        format(decode(bytes), out);
    }

    /** Returns a codec for the same values in reverse order. */
    default Codec<T> descending() {
        return new DescendingCodec<>(this);
    }
}
