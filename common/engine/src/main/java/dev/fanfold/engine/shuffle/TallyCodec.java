package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Codec;
import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;

/** Encodes a tally as its longs in turn. One of width 1 has the bytes of {@link Codec#LONG}. Decoding lends an array. */
public final class TallyCodec implements Codec<long[]> {
    private final long[] decoded;

    public TallyCodec(int width) {
        decoded = new long[width];
    }

    @Override
    public Text encode(long[] tally, TextBuilder scratch) {
        return encode(tally, 0, scratch);
    }

    /** Encodes the tally that starts at {@code words[at]}. */
    Text encode(long[] words, int at, TextBuilder scratch) {
        for (int i = 0; i < decoded.length; i++) {
            OrderedLongs.append(words[at + i], scratch);
        }
        return scratch.text();
    }

    @Override
    public long[] decode(Text bytes) {
        for (int i = 0, at = 0; i < decoded.length; at += OrderedLongs.sizeAt(bytes, at), i++) {
            decoded[i] = OrderedLongs.read(bytes, at);
        }
        return decoded;
    }

    @Override
    public void format(long[] tally, TextBuilder out) {
        for (int i = 0; i < decoded.length; i++) {
            (i == 0 ? out : out.append(' ')).append(tally[i]);
        }
    }
}
