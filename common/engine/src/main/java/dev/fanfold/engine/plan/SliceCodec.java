package dev.fanfold.engine.plan;

import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.engine.input.BlockSums;
import dev.fanfold.engine.input.PlannedFile;
import dev.fanfold.engine.input.Slice;
import dev.fanfold.engine.shuffle.PairSink;
import dev.fanfold.engine.shuffle.TallyCodec;
import dev.fanfold.engine.task.Digest;
import dev.fanfold.storage.listing.ListedFile;
import java.net.URI;

/**
 * A slice as a pair of bytes.
 *
 * <pre>
 * key:    size | from | ordinal | file size        as ordered longs
 * value:  location | name | identity | extras      as fields
 * </pre>
 *
 * The first byte of an extra says what follows: {@code s} the block sums; {@code m}, or with hidden members {@code h},
 * the ordinal of an archive's first member, in decimal; {@code o} the path of the one member that is meant.
 */
final class SliceCodec {
    private final TallyCodec placeCodec = new TallyCodec(4);
    private final TextBuilder numbers = new TextBuilder();
    private final TextBuilder fields = new TextBuilder();
    private final TextBuilder extra = new TextBuilder();
    private final Text state = new Text();

    void write(Slice slice, PairSink out) {
        PlannedFile file = slice.file();
        ListedFile listed = file.listed();
        fields.clear()
                .appendField(Text.of(listed.location().toString()))
                .appendField(Text.of(listed.name()))
                .appendField(Text.of(listed.identity()));
        if (file.sums() != null) {
            appendExtra('s', Text.of(file.sums().toBytes()));
        }
        PlannedFile.Members members = file.members();
        if (members != null) {
            appendExtra(members.hiddenToo() ? 'h' : 'm', Text.of(Integer.toString(members.firstOrdinal())));
            if (members.only() != null) {
                appendExtra('o', Text.of(members.only()));
            }
        }
        long[] place = {slice.bytes(), slice.from(), file.ordinal(), listed.size()};
        out.put(placeCodec.encode(place, numbers.clear()), fields.text());
    }

    private void appendExtra(char kind, Text content) {
        fields.appendField(extra.clear().append(kind).append(content).text());
    }

    Slice read(Text key, Text value) {
        long[] place = placeCodec.decode(key);
        String[] texts = new String[3];
        int at = 0;
        for (int i = 0; i < texts.length; i++) {
            at = fields.clear().readField(value, at);
            texts[i] = fields.toString();
        }
        BlockSums sums = null;
        PlannedFile.Members members = null;
        while (at < value.length()) {
            at = extra.clear().readField(value, at);
            byte kind = extra.text().byteAt(0);
            Text content = new Text().set(extra.text(), 1, extra.length());
            if (kind == 's') {
                sums = new BlockSums(place[3], content.toByteArray());
            } else if (members == null) {
                members = new PlannedFile.Members(Integer.parseInt(content.toString()), kind == 'h', null);
            } else {
                members = new PlannedFile.Members(members.firstOrdinal(), members.hiddenToo(), content.toString());
            }
        }
        ListedFile listed = new ListedFile(URI.create(texts[0]), texts[1], place[3], texts[2]);
        return new Slice(new PlannedFile(listed, (int) place[2], sums, members), place[1], place[1] + place[0]);
    }

    /** Returns the size of an encoded slice, without the cost of decoding the rest. */
    static long bytes(Text key) {
        return OrderedLongs.read(key, 0);
    }

    /** Returns the part of an encoded slice that tells its file, and that file's state, from every other. */
    Text fileState(Text value) {
        int end = 0;
        for (int field = 0; field < 3; field++) {
            end = fields.clear().readField(value, end);
        }
        return state.set(value, 0, end);
    }

    /** Adds an encoded slice to a digest, without the cost of decoding it. */
    void digest(Text key, Text value, boolean withOrdinal, Digest digest) {
        long[] place = placeCodec.decode(key);
        digest.add(fileState(value)).add(place[0]).add(place[1]).add(withOrdinal ? place[2] : -1);
    }

    static long from(Text key) {
        return OrderedLongs.read(key, OrderedLongs.sizeAt(key, 0));
    }
}
