package dev.fanfold.table.value;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;

/** One value of a row: a view of the input's bytes or, if it had escapes, of a decoded copy. */
public final class Cell {
    private final Text text = new Text();
    private final TextBuilder decoded = new TextBuilder();

    public Text text() {
        return text;
    }

    public void set(byte[] bytes, int from, int to) {
        text.set(bytes, from, to - from);
    }

    public void clear() {
        begin();
        finish();
    }

    /** Returns an empty builder, whose bytes become the value at {@link #finish}. */
    public TextBuilder begin() {
        return decoded.clear();
    }

    public void finish() {
        text.set(decoded.text(), 0, decoded.length());
    }
}
