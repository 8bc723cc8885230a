package dev.fanfold.table.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.api.unstable.bytes.Bytes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys that are wanted from one JSON object. The path {@code a.b} is both that key and the key b inside a. */
final class JsonPaths {
    private static final long CASE_BITS = 0x20 * Bytes.LOW_BITS;

    /** A wanted key. */
    static final class Key {
        final byte[] name;
        private final long start;
        private final @Nullable Key next;

        /** What takes its value, if that is wanted. */
        @Nullable
        JsonValues values;

        /** What is wanted from its value, if that is an object. */
        @Nullable
        JsonPaths inner;

        Key(byte[] name, @Nullable Key next) {
            this.next = next;
            this.name = name;
            start = Bytes.getLong(name, 0, name.length);
        }

        boolean is(byte[] bytes, int from) {
            return Bytes.getLong(bytes, from, name.length) == start
                    && (name.length <= Long.BYTES
                            || Arrays.equals(name, 0, name.length, bytes, from, from + name.length));
        }

        boolean isIgnoringCase(byte[] bytes, int from) {
            if (((Bytes.getLong(bytes, from, name.length) ^ start) & ~CASE_BITS) != 0) {
                return false;
            }
            for (int i = 0; i < name.length; i++) {
                if (lowerCase(name[i]) != lowerCase(bytes[from + i])) {
                    return false;
                }
            }
            return true;
        }

        private static int lowerCase(byte value) {
            return value >= 'A' && value <= 'Z' ? value | 0x20 : value;
        }
    }

    private @Nullable Key first;

    /** Has the bit for the length of each key, modulo 64. */
    private long lengths;

    private JsonPaths() {}

    static JsonPaths of(List<JsonValues> wanted) {
        Map<String, JsonPaths> byPrefix = new HashMap<>();
        JsonPaths root = new JsonPaths();
        byPrefix.put("", root);
        for (JsonValues values : wanted) {
            String path = values.name();
            int from = 0;
            do {
                JsonPaths object = byPrefix.computeIfAbsent(path.substring(0, from), prefix -> new JsonPaths());
                for (int dot = path.indexOf('.', from); dot >= 0; dot = path.indexOf('.', dot + 1)) {
                    object.add(path.substring(from, dot)).inner =
                            byPrefix.computeIfAbsent(path.substring(0, dot + 1), prefix -> new JsonPaths());
                }
                object.add(path.substring(from)).values = values;
                from = path.indexOf('.', from) + 1;
            } while (from > 0);
        }
        return root;
    }

    /** Returns the key with this name, or else one that differs only in the case of ASCII letters, or null. */
    @Nullable
    Key find(byte[] bytes, int from, int length) {
        if ((lengths >>> length & 1) == 0) {
            return null;
        }
        Key similar = null;
        for (Key key = first; key != null; key = key.next) {
            if (key.name.length == length) {
                if (key.is(bytes, from)) {
                    return key;
                }
                similar = key.isIgnoringCase(bytes, from) ? key : similar;
            }
        }
        return similar;
    }

    private Key add(String name) {
        byte[] bytes = name.getBytes(UTF_8);
        for (Key key = first; key != null; key = key.next) {
            if (Arrays.equals(key.name, bytes)) {
                return key;
            }
        }
        first = new Key(bytes, first);
        lengths |= 1L << bytes.length;
        return first;
    }
}
