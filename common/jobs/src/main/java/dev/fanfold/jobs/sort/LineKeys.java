package dev.fanfold.jobs.sort;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.jobs.keys.KeyOrder;

/** Shuffle keys that are a line's encoded keys and then the line itself. Each result is borrowed until the next. */
final class LineKeys {
    private final KeyOrder order;
    private final boolean reverse;
    private final TextBuilder encoded = new TextBuilder();
    private final TextBuilder field = new TextBuilder();
    private final TextBuilder decoded = new TextBuilder();
    private final Text tail = new Text();

    LineKeys(KeyOrder order, boolean reverse) {
        this.order = order;
        this.reverse = reverse;
    }

    Text encode(Text line) {
        int start = order.append(line, encoded.clear()).length();
        return (reverse ? encoded.appendField(line).invert(start) : encoded.append(line)).text();
    }

    Text decode(Text key) {
        tail.set(key, order.length(key), key.length());
        if (!reverse) {
            return tail;
        }
        decoded.clear().readField(field.clear().append(tail).invert(0).text(), 0);
        return decoded.text();
    }
}
