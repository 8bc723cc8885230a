package dev.fanfold.table.value;

import dev.fanfold.api.Text;
import java.util.List;

/** The texts that a user has said stand for no value. */
public final class NullWords {
    private final Text[] words;

    public NullWords(List<String> given) {
        words = new Text[given.size()];
        for (int i = 0; i < words.length; i++) {
            words[i] = Text.of(given.get(i));
        }
    }

    public boolean isEmpty() {
        return words.length == 0;
    }

    public boolean contains(Text value) {
        for (Text word : words) {
            if (word.equals(value)) {
                return true;
            }
        }
        return false;
    }
}
