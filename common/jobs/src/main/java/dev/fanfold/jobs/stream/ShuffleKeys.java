package dev.fanfold.jobs.stream;

import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Pairs;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.jobs.keys.KeyOrder;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A stream job's keys at the shuffle: the encoded sort keys, if it has any, and then the command's own key. */
final class ShuffleKeys {
    private final KeyOrder order;
    private final boolean ordersWholeLine;
    private final @Nullable ToIntFunction<Text> hash;

    /**
     * @param ordersWholeLine whether sort keys may lie in the value
     * @param hash of a command's key, to choose its reducer; null only if equal keys have equal sort keys
     */
    ShuffleKeys(KeyOrder order, boolean ordersWholeLine, @Nullable ToIntFunction<Text> hash) {
        this.order = order;
        this.ordersWholeLine = ordersWholeLine;
        this.hash = hash;
    }

    PairFormat.Receiver encodingTo(PairEmitter<Text, Text> out) {
        if (order.isEmpty()) {
            return (line, key, value) -> out.emit(key, value);
        }
        TextBuilder encoded = new TextBuilder();
        return (line, key, value) -> {
            order.append(ordersWholeLine ? line : key, encoded.clear());
            out.emit(encoded.append(key).text(), value);
        };
    }

    /** Returns the command's key within a shuffle key, perhaps in {@code view}. Any thread may call this. */
    Text decode(Text encoded, Text view) {
        return order.isEmpty() ? encoded : view.set(encoded, order.length(encoded), encoded.length());
    }

    Pairs<Text, Text> partition(Pairs<Text, Text> pairs) {
        ToIntFunction<Text> chosen = hash;
        if (chosen == null) {
            return pairs;
        }
        Text view = new Text();
        return pairs.partitionBy((key, count) -> (chosen.applyAsInt(decode(key, view)) & Integer.MAX_VALUE) % count);
    }
}
