package dev.fanfold.jobs.keys;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a line's keys so that byte order is the order that they ask for. Each key becomes one
 * {@linkplain TextBuilder#appendField field}, inverted if it is reversed, so whatever follows only breaks ties. It
 * allocates nothing, and serves one thread at a time.
 */
public final class KeyOrder {
    private final KeySpec[] keys;
    private final @Nullable Separator separator;
    private final Text key = new Text();
    private final TextBuilder folded = new TextBuilder();

    /** Without a separator, a field is a run of blanks and the other bytes after it. */
    public KeyOrder(List<KeySpec> keys, @Nullable Separator separator) {
        this.keys = keys.toArray(new KeySpec[0]);
        this.separator = separator;
    }

    public boolean isEmpty() {
        return keys.length == 0;
    }

    /** Appends the encoded keys of a line, and returns {@code out}. */
    public TextBuilder append(Text line, TextBuilder out) {
        for (KeySpec spec : keys) {
            int start = out.length();
            spec.cut(line, separator, key);
            if (spec.options().numeric()) {
                NumericKey.append(key, out);
            } else {
                out.appendField(spec.options().foldCase() ? upperCase(key) : key);
            }
            if (spec.options().reverse()) {
                out.invert(start);
            }
        }
        return out;
    }

    /** Returns how many leading bytes of {@code encoded} came from {@link #append}. */
    public int length(Text encoded) {
        int at = 0;
        for (KeySpec spec : keys) {
            boolean inverted = spec.options().numeric()
                    ? NumericKey.isInverted(encoded.byteAt(at))
                    : spec.options().reverse();
            byte zero = (byte) (inverted ? ~0 : 0);
            byte end = (byte) (inverted ? ~1 : 1);
            do {
                at = encoded.indexOf(zero, at) + 2;
            } while (encoded.byteAt(at - 1) != end);
        }
        return at;
    }

    private Text upperCase(Text text) {
        folded.clear();
        for (int i = 0; i < text.length(); i++) {
            byte value = text.byteAt(i);
            folded.appendByte(value >= 'a' && value <= 'z' ? value - ('a' - 'A') : value);
        }
        return folded.text();
    }
}
