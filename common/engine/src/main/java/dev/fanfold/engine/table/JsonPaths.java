package dev.fanfold.engine.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys that are wanted from one JSON object. The path {@code a.b} is both that key and the key b inside a. */
final class JsonPaths {
    /** A wanted key. */
    static final class Key {
        final byte[] name;

        /** The cells that take its value. */
        int[] cells = {};

        /** What is wanted from its value, if that is an object. */
        @Nullable
        JsonPaths inner;

        Key(byte[] name) {
            this.name = name;
        }

        boolean is(byte[] bytes, int from) {
            for (int i = 0; i < name.length; i++) {
                if (name[i] != bytes[from + i]) {
                    return false;
                }
            }
            return true;
        }

        boolean isIgnoringCase(byte[] bytes, int from) {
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

    private Key[] keys = {};

    private JsonPaths() {}

    static JsonPaths of(List<String> paths) {
        Map<String, JsonPaths> byPrefix = new HashMap<>();
        JsonPaths root = new JsonPaths();
        byPrefix.put("", root);
        for (int cell = 0; cell < paths.size(); cell++) {
            String path = paths.get(cell);
            int from = 0;
            do {
                JsonPaths object = byPrefix.computeIfAbsent(path.substring(0, from), prefix -> new JsonPaths());
                for (int dot = path.indexOf('.', from); dot >= 0; dot = path.indexOf('.', dot + 1)) {
                    object.add(path.substring(from, dot)).inner =
                            byPrefix.computeIfAbsent(path.substring(0, dot + 1), prefix -> new JsonPaths());
                }
                Key leaf = object.add(path.substring(from));
                leaf.cells = Arrays.copyOf(leaf.cells, leaf.cells.length + 1);
                leaf.cells[leaf.cells.length - 1] = cell;
                from = path.indexOf('.', from) + 1;
            } while (from > 0);
        }
        return root;
    }

    /** Returns the key with this name, or else one that differs only in the case of ASCII letters, or null. */
    @Nullable
    Key find(byte[] bytes, int from, int length) {
        Key similar = null;
        for (Key key : keys) {
            if (key.name.length == length && key.isIgnoringCase(bytes, from)) {
                if (key.is(bytes, from)) {
                    return key;
                }
                similar = key;
            }
        }
        return similar;
    }

    private Key add(String name) {
        byte[] bytes = name.getBytes(UTF_8);
        for (Key key : keys) {
            if (Arrays.equals(key.name, bytes)) {
                return key;
            }
        }
        keys = Arrays.copyOf(keys, keys.length + 1);
        keys[keys.length - 1] = new Key(bytes);
        return keys[keys.length - 1];
    }
}
