package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;

/** The {@linkplain Card cards} of one range's records in order, each after its length. */
final class Cards {
    private static final int BLOCK_BYTES = 32 << 10;

    private final TextBuilder bytes = new TextBuilder();
    private final int[] starts = new int[Places.RANGE + 1];
    private final Text card = new Text();
    private int indexed;
    private long key;

    /** Sends the card of the next place. */
    void send(long place, Text next, PairEmitter<Long, Text> out) {
        if (Places.indexInRange(place) == 0 || bytes.length() >= BLOCK_BYTES) {
            flush(out);
        }
        key = Places.key(place, Places.CARDS);
        OrderedLongs.append(next.length(), bytes).append(next);
    }

    void flush(PairEmitter<Long, Text> out) {
        if (bytes.length() > 0) {
            out.emit(key, bytes.text());
            clear();
        }
    }

    void clear() {
        bytes.clear();
        indexed = 0;
    }

    /** Takes the next block that was sent. */
    void receive(Text block) {
        bytes.append(block);
    }

    /** Returns the card of a place in the range, borrowed until the next. */
    Text get(long place) {
        Text all = bytes.text();
        int index = Places.indexInRange(place);
        for (; indexed <= index; indexed++) {
            int at = starts[indexed];
            starts[indexed + 1] = at + OrderedLongs.sizeAt(all, at) + (int) OrderedLongs.read(all, at);
        }
        return card.set(all, starts[index] + OrderedLongs.sizeAt(all, starts[index]), starts[index + 1]);
    }
}
