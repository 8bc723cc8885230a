package dev.fanfold.engine.flow;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.engine.shuffle.ValueCombiner;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Folds encoded values with a job's operator. */
final class ObjectCombiner<V> implements ValueCombiner {
    private final Codec<V> codec;
    private final BinaryOperator<V> operator;
    private TextBuilder held = new TextBuilder();
    private TextBuilder spare = new TextBuilder();
    private final TextBuilder scratch = new TextBuilder();

    /** The result so far, if it is of a type that cannot borrow; otherwise it is in {@link #held}. */
    private @Nullable V decoded;

    ObjectCombiner(Codec<V> codec, BinaryOperator<V> operator) {
        this.codec = codec;
        this.operator = operator;
    }

    @Override
    public void start(Text value) {
        held.clear().append(value);
        decoded = null;
    }

    @Override
    public boolean tryAdd(Text value) {
        V left = decoded != null ? decoded : codec.decode(held.text());
        V sum = operator.apply(left, codec.decode(value));
        if (sum instanceof String || sum instanceof Number) {
            decoded = sum;
        } else {
            // The sum may borrow from either side, so it is copied out before they change.
            TextBuilder copy = spare.clear().append(codec.encode(sum, scratch.clear()));
            spare = held;
            held = copy;
            decoded = null;
        }
        return true;
    }

    @Override
    public Text result() {
        return decoded == null ? held.text() : codec.encode(decoded, scratch.clear());
    }
}
