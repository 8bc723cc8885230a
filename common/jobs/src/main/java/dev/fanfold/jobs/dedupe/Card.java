package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;

/**
 * What later stages need of one record: its name and its size if records are listed, and its sketch if they may be near.
 * It is a view of bytes that hold them in that order.
 */
final class Card {
    private final Text name = new Text();
    private final Text sketch = new Text();
    private long storedBytes;

    /** Starts a card, which its sketch then ends. */
    static void start(Text name, long storedBytes, TextBuilder out) {
        OrderedLongs.append(storedBytes, OrderedLongs.append(name.length(), out).append(name));
    }

    Card set(Text bytes) {
        int nameStart = OrderedLongs.sizeAt(bytes, 0);
        int nameEnd = nameStart + (int) OrderedLongs.read(bytes, 0);
        name.set(bytes, nameStart, nameEnd);
        storedBytes = OrderedLongs.read(bytes, nameEnd);
        sketch.set(bytes, nameEnd + OrderedLongs.sizeAt(bytes, nameEnd), bytes.length());
        return this;
    }

    Text name() {
        return name;
    }

    long storedBytes() {
        return storedBytes;
    }

    Text sketch() {
        return sketch;
    }
}
