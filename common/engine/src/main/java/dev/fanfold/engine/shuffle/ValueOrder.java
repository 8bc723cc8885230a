package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import java.util.List;

/** Sorts values within their key by shuffling each pair as one key: the real key as a field, then the value. */
public final class ValueOrder {
    private ValueOrder() {}

    public static PairSink packing(PairSink sink) {
        TextBuilder packed = new TextBuilder();
        Text nothing = new Text();
        return (key, value) ->
                sink.put(packed.clear().appendField(key).append(value).text(), nothing);
    }

    /** Returns a partitioning of packed keys that follows one of real keys. */
    public static Partitioning packed(Partitioning partitioning) {
        if (partitioning instanceof Partitioning.Computed computed) {
            TextBuilder key = new TextBuilder();
            return new Partitioning.Computed(computed.count(), packed -> {
                key.clear().readField(packed, 0);
                return computed.partitionOf().applyAsInt(key.text());
            });
        }
        List<Text> boundaries = ((Partitioning.Ranges) partitioning).boundaries();
        return new Partitioning.Ranges(
                partitioning.count(),
                boundaries.stream()
                        .map(key -> new TextBuilder().appendField(key).text())
                        .toList());
    }

    public static Run unpacking(Run source) {
        return new Run() {
            private final TextBuilder realKey = new TextBuilder();

            @Override
            public boolean next() {
                if (!source.next()) {
                    return false;
                }
                value.set(source.key, realKey.clear().readField(source.key, 0), source.key.length());
                key = realKey.text();
                return true;
            }

            @Override
            public void close() {
                source.close();
            }
        };
    }
}
