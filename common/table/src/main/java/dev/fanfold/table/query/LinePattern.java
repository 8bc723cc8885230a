package dev.fanfold.table.query;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.value.Column;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What {@code ~} looks for.
 *
 * @param test says whether any line of a text matches
 * @param prefix what a line starts with just if it matches, where the pattern is that simple. It has no zero byte
 */
public record LinePattern(Predicate<Text> test, @Nullable Text prefix) {
    /** Lists the places of the texts that match, or of those that do not, and returns how many. A null is neither. */
    int select(Column texts, boolean matching, int[] places) {
        if (prefix != null && texts.hasSingleLines()) {
            return selectByStart(texts, prefix, matching ? 1 : 0, places);
        }
        Text cell = new Text();
        int count = 0;
        for (int i = 0; i < texts.size(); i++) {
            places[count] = i;
            count += !texts.isNull(i) && test.test(texts.get(i, cell)) == matching ? 1 : 0;
        }
        return count;
    }

    /** Has no branch on the outcome, which follows no pattern. */
    private static int selectByStart(Column texts, Text prefix, int matching, int[] places) {
        byte[] bytes = texts.bytes();
        byte[] kinds = texts.kinds();
        int[] starts = texts.starts();
        int[] ends = texts.ends();
        long[] words = new long[(prefix.length() + Long.BYTES - 1) / Long.BYTES];
        for (int word = 0; word < words.length; word++) {
            words[word] = Bytes.getLong(
                    prefix.array(), prefix.offset() + word * Long.BYTES, prefix.length() - word * Long.BYTES);
        }
        int count = 0;
        for (int i = 0; i < texts.size(); i++) {
            int length = Math.min(ends[i] - starts[i], prefix.length());
            long differences = Bytes.getLong(bytes, starts[i], length) ^ words[0];
            for (int word = 1; word < words.length; word++) {
                differences |=
                        Bytes.getLong(bytes, starts[i] + word * Long.BYTES, length - word * Long.BYTES) ^ words[word];
            }
            places[count] = i;
            count += ((int) ((differences | -differences) >>> 63) ^ matching) & (Column.NULL - kinds[i]) >>> 31;
        }
        return count;
    }
}
