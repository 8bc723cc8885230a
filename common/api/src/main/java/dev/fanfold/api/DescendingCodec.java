package dev.fanfold.api;

/** Reverses a codec's order. The bytes are made a field first, or a prefix would still sort before its extensions. */
record DescendingCodec<T>(Codec<T> ascending) implements Codec<T> {
    @Override
    public Text encode(T value, TextBuilder scratch) {
        return scratch.appendField(ascending.encode(value, new TextBuilder()))
                .invert(0)
                .text();
    }

    @Override
    public T decode(Text bytes) {
        TextBuilder field = new TextBuilder();
        field.readField(new TextBuilder().append(bytes).invert(0).text(), 0);
        return ascending.decode(field.text());
    }

    @Override
    public void format(T value, TextBuilder out) {
        ascending.format(value, out);
    }

    @Override
    public Codec<T> descending() {
        return ascending;
    }
}
