package dev.fanfold.engine.plan;

import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.engine.input.Slice;
import dev.fanfold.engine.shuffle.PairSink;
import dev.fanfold.engine.shuffle.TallyCodec;
import dev.fanfold.storage.listing.ListedFile;
import java.net.URI;

/**
 * A slice as a pair of bytes.
 *
 * <pre>
 * key:    size | from | ordinal | file size        as ordered longs
 * value:  location | name | identity               as fields
 * </pre>
 */
final class SliceCodec {
    private final TallyCodec placeCodec = new TallyCodec(4);
    private final TextBuilder numbers = new TextBuilder();
    private final TextBuilder fields = new TextBuilder();

    void write(Slice slice, PairSink out) {
        ListedFile file = slice.file();
        fields.clear()
                .appendField(Text.of(file.location().toString()))
                .appendField(Text.of(file.name()))
                .appendField(Text.of(file.identity()));
        long[] place = {slice.bytes(), slice.from(), slice.ordinal(), file.size()};
        out.put(placeCodec.encode(place, numbers.clear()), fields.text());
    }

    Slice read(Text key, Text value) {
        long[] place = placeCodec.decode(key);
        String[] texts = new String[3];
        for (int i = 0, at = 0; i < texts.length; i++) {
            at = fields.clear().readField(value, at);
            texts[i] = fields.toString();
        }
        ListedFile file = new ListedFile(URI.create(texts[0]), texts[1], place[3], texts[2]);
        return new Slice(file, (int) place[2], place[1], place[1] + place[0]);
    }

    /** Returns the size of an encoded slice, without the cost of decoding the rest. */
    static long bytes(Text key) {
        return OrderedLongs.read(key, 0);
    }
}
