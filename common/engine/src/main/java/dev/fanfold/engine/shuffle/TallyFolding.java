package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Tallies;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** How tallies of some width are combined. */
public record TallyFolding(int width, Tallies.Combiner combiner) {
    public static final int MAX_WIDTH = 4096;

    public static TallyFolding ofLongs(LongBinaryOperator operator) {
        return new TallyFolding(1, (into, intoAt, next, nextAt) -> {
            into[intoAt] = operator.applyAsLong(into[intoAt], next[nextAt]);
            return true;
        });
    }

    /** Returns a new combiner of encoded tallies. */
    public ValueCombiner encoded() {
        return new ValueCombiner() {
            private final TallyCodec held = new TallyCodec(width);
            private final TallyCodec later = new TallyCodec(width);
            private final TextBuilder bytes = new TextBuilder();
            private long @Nullable [] sum;

            @Override
            public void start(Text value) {
                bytes.clear().append(value);
                sum = null;
            }

            @Override
            public boolean tryAdd(Text value) {
                if (sum == null) {
                    sum = held.decode(bytes.text());
                }
                return combiner.tryCombine(sum, 0, later.decode(value), 0);
            }

            @Override
            public Text result() {
                return sum == null ? bytes.text() : held.encode(sum, bytes.clear());
            }
        };
    }
}
