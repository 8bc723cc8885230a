package dev.fanfold.table.json;

import static dev.fanfold.table.json.JsonValues.ABSENT;
import static dev.fanfold.table.json.JsonValues.EXACT;
import static dev.fanfold.table.json.JsonValues.OTHER_CASE;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.csv.Dialect;
import dev.fanfold.table.value.Digits;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks one line against the whole grammar of JSON, with Python's NaN and Infinity, and notes where the wanted values lie. Each method takes
 * the place where its token starts and returns the place after it. None looks for the end of the buffer: no token
 * can pass the line end, and eight bytes after that must be readable.
 */
public final class JsonScanner {
    /** The line is not one JSON object. */
    public static final class MalformedException extends Exception {
        public final int position;

        MalformedException(String message, int position) {
            super(message, null, false, false);
            this.position = position;
        }
    }

    private static final int KNOWN_KEYS = 128;

    private final JsonPaths root;
    private final List<JsonValues> wanted;
    private final @Nullable JsonFields fields;
    private final TextBuilder keyScratch = new TextBuilder();
    private final KnownKey[] knownKeys = new KnownKey[KNOWN_KEYS];
    private int keysRead;
    private int row;
    private byte[] bytes = {};
    private boolean escaped;

    /** Takes the values that are wanted by their paths, and where to list all top-level fields if those are too. */
    public JsonScanner(List<JsonValues> wanted, @Nullable JsonFields fields) {
        this.wanted = wanted;
        this.fields = fields;
        root = JsonPaths.of(wanted);
        Arrays.setAll(knownKeys, place -> new KnownKey());
    }

    public void startBatch() {
        for (int i = 0; i < wanted.size(); i++) {
            Arrays.fill(wanted.get(i).matches, ABSENT);
        }
        if (fields != null) {
            fields.startBatch();
        }
    }

    /** Reads the line that starts at a place as a row of the batch, and returns the place of its line end. */
    public int scan(byte[] line, int from, int rowInBatch) throws MalformedException {
        if (bytes != line) {
            bytes = line;
        }
        row = rowInBatch;
        keysRead = 0;
        try {
            expect(from, '{', "'{', as JSON Lines has one object on each line");
            int end = skipSpace(object(from, root, EXACT, 1));
            if (!Dialect.isLineEnd(line[end])) {
                throw expected("the end of the line", end);
            }
            return end;
        } catch (MalformedException e) {
            forget(wanted);
            forget(fields == null ? List.of() : fields.inBatch());
            throw e;
        }
    }

    private void forget(List<JsonValues> columns) {
        for (JsonValues values : columns) {
            values.matches[row] = ABSENT;
        }
    }

    private int object(int from, @Nullable JsonPaths paths, byte match, int depth) throws MalformedException {
        checkDepth(from, depth);
        for (int at = from; ; ) {
            KnownKey known = knownKeys[keysRead & (KNOWN_KEYS - 1)];
            if (!known.isAt(bytes, at, paths, at == from)) {
                int next = skipSpace(at == from ? at + 1 : at);
                if (bytes[next] == '}') {
                    return next + 1;
                }
                readKey(at, next, at == from, paths, known);
            }
            keysRead++;
            JsonPaths.Key key = known.wanted;
            JsonValues field = known.field;
            byte keyMatch = known.exact ? match : OTHER_CASE;
            int valueStart = skipSpace(at + known.length);
            at = value(valueStart, key == null ? null : key.inner, keyMatch, depth);
            if (key != null && key.values != null) {
                key.values.set(row, keyMatch, valueStart, at, escaped);
            }
            if (field != null && fields != null) {
                fields.touch(field);
                field.set(row, EXACT, valueStart, at, escaped);
            }
        }
    }

    /** Takes the place of the brace or the end of the last value, and that of the next token. */
    private void readKey(int from, int next, boolean first, @Nullable JsonPaths paths, KnownKey into)
            throws MalformedException {
        if (!first) {
            expect(next, ',', "',' or '}'");
        }
        int at = first ? next : skipSpace(next + 1);
        expect(at, '"', "a key in double quotes");
        int keyEnd = string(at);
        int colon = skipSpace(keyEnd);
        expect(colon, ':', "':'");
        into.learn(bytes, from, skipSpace(colon + 1), paths, first);
        byte[] name = bytes;
        int start = at + 1;
        int length = keyEnd - at - 2;
        if (escaped && paths != null) {
            JsonStrings.unescape(bytes, start, keyEnd - 1, keyScratch.clear());
            name = keyScratch.text().array();
            start = 0;
            length = keyScratch.length();
        }
        JsonPaths.Key key = paths == null ? null : paths.find(name, start, length);
        into.wanted = key;
        into.field = fields != null && paths == root ? fields.named(new Text().set(name, start, length)) : null;
        into.exact = key == null || key.is(name, start);
    }

    private int array(int from, int depth) throws MalformedException {
        checkDepth(from, depth);
        int at = skipSpace(from + 1);
        if (bytes[at] == ']') {
            return at + 1;
        }
        while (true) {
            at = skipSpace(value(at, null, ABSENT, depth));
            if (bytes[at] != ',') {
                expect(at, ']', "',' or ']'");
                return at + 1;
            }
            at = skipSpace(at + 1);
        }
    }

    private void checkDepth(int at, int depth) throws MalformedException {
        if (depth > JsonLines.MAX_DEPTH) {
            throw new MalformedException("it is nested deeper than the limit of " + JsonLines.MAX_DEPTH, at);
        }
    }

    private int value(int at, @Nullable JsonPaths paths, byte match, int depth) throws MalformedException {
        byte first = bytes[at];
        if (first == '"') {
            return string(at);
        }
        if (first <= '9') {
            return first == '-' && bytes[at + 1] == 'I' ? word(at, "-Infinity") : number(at);
        }
        return switch (first) {
            case '{' -> object(at, paths, match, depth + 1);
            case '[' -> array(at, depth + 1);
            case 't' -> word(at, "true");
            case 'f' -> word(at, "false");
            case 'N' -> word(at, "NaN");
            case 'I' -> word(at, "Infinity");
            default -> word(at, "null");
        };
    }

    private int string(int from) throws MalformedException {
        escaped = false;
        for (int at = from + 1; ; ) {
            long special = JsonStrings.special(Bytes.getLong(bytes, at));
            if (special == 0) {
                at += Long.BYTES;
                continue;
            }
            at += Long.numberOfTrailingZeros(special) >>> 3;
            if (bytes[at] == '"') {
                return at + 1;
            }
            at = escape(at);
        }
    }

    private int escape(int at) throws MalformedException {
        expect(at, '\\', "a closing quote");
        escaped = true;
        if (JsonStrings.endsEscape(bytes[at + 1])) {
            return JsonStrings.skipUsual(bytes, at + 2);
        }
        expect(at + 1, 'u', "an escape");
        for (int i = at + 2; i < at + 6; i++) {
            if (!HexFormat.isHexDigit(bytes[i])) {
                throw expected("a hexadecimal digit", i);
            }
        }
        return at + 6;
    }

    private int number(int from) throws MalformedException {
        int at = bytes[from] == '-' ? from + 1 : from;
        at = bytes[at] == '0' ? at + 1 : digits(at, "a value");
        if (bytes[at] == '.') {
            at = digits(at + 1, "a digit");
        }
        if ((bytes[at] | 0x20) == 'e') {
            at = digits(bytes[at + 1] == '-' || bytes[at + 1] == '+' ? at + 2 : at + 1, "a digit");
        }
        return at;
    }

    private int digits(int from, String wanted) throws MalformedException {
        int at = from;
        int count;
        do {
            count = Digits.count(Bytes.getLong(bytes, at));
            at += count;
        } while (count == Long.BYTES);
        if (at == from) {
            throw expected(wanted, at);
        }
        return at;
    }

    private int word(int at, String word) throws MalformedException {
        for (int i = 0; i < word.length(); i++) {
            if (bytes[at + i] != word.charAt(i)) {
                throw expected("a value", at);
            }
        }
        return at + word.length();
    }

    private int skipSpace(int from) {
        int at = from;
        while (bytes[at] <= ' ' && (bytes[at] == ' ' || bytes[at] == '\t')) {
            at++;
        }
        return at;
    }

    private void expect(int at, char character, String wanted) throws MalformedException {
        if (bytes[at] != character) {
            throw expected(wanted, at);
        }
    }

    private static MalformedException expected(String wanted, int at) {
        return new MalformedException("expected " + wanted, at);
    }
}
