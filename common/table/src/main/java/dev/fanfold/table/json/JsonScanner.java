package dev.fanfold.table.json;

import static dev.fanfold.api.unstable.bytes.Bytes.HIGH_BITS;
import static dev.fanfold.api.unstable.bytes.Bytes.LOW_BITS;

import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.csv.Dialect;
import dev.fanfold.table.read.TableRow;
import dev.fanfold.table.value.Cell;
import dev.fanfold.table.value.Digits;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Checks one line against the whole grammar of JSON, with Python's NaN and Infinity, and points a row's cells at the wanted values. Each method takes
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

    private static final byte ABSENT = 0;
    private static final byte OTHER_CASE = 1;
    private static final byte EXACT = 2;

    private static final int KNOWN_KEYS = 128;

    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";

    private final JsonPaths root;
    private final TableRow row;
    private final byte[] matches;
    private final boolean[] strings;
    private final TextBuilder keyScratch = new TextBuilder();
    private final KnownKey[] knownKeys = new KnownKey[KNOWN_KEYS];
    private int keysRead;
    private byte[] bytes = {};
    private boolean escaped;

    public JsonScanner(TableRow row) {
        this.row = row;
        root = JsonPaths.of(row.names());
        matches = new byte[row.names().size()];
        strings = new boolean[matches.length];
        Arrays.setAll(knownKeys, place -> new KnownKey());
    }

    /** Reads the line that starts at a place, and returns that of its line end. */
    public int scan(byte[] line, int from) throws MalformedException {
        if (bytes != line) {
            bytes = line;
        }
        Arrays.fill(matches, ABSENT);
        keysRead = 0;
        expect(from, '{', "'{', as JSON Lines has one object on each line");
        int end = skipSpace(object(from, root, EXACT, 1));
        if (!Dialect.isLineEnd(line[end])) {
            throw expected("the end of the line", end);
        }
        for (int cell = 0; cell < matches.length; cell++) {
            if (matches[cell] == ABSENT) {
                row.cell(cell).set(line, from, from);
            }
        }
        return end;
    }

    /** Returns whether the last line had a cell's field, even as null. */
    public boolean has(int cell) {
        return matches[cell] != ABSENT;
    }

    public boolean isString(int cell) {
        return has(cell) && strings[cell];
    }

    private int object(int from, @Nullable JsonPaths paths, byte match, int depth) throws MalformedException {
        int at = open(from, depth);
        if (bytes[at] == '}') {
            return at + 1;
        }
        while (true) {
            KnownKey known = knownKeys[keysRead++ & (KNOWN_KEYS - 1)];
            if (!known.isAt(bytes, at, paths)) {
                readKey(at, paths, known);
            }
            JsonPaths.Key key = known.wanted;
            byte keyMatch = known.exact ? match : OTHER_CASE;
            int valueStart = skipSpace(at + known.length);
            at = value(valueStart, key == null ? null : key.inner, keyMatch, depth);
            if (key != null) {
                keep(key.cells, keyMatch, valueStart, at);
            }
            at = skipSpace(at);
            if (bytes[at] != ',') {
                expect(at, '}', "',' or '}'");
                return at + 1;
            }
            at = skipSpace(at + 1);
        }
    }

    private void readKey(int at, @Nullable JsonPaths paths, KnownKey into) throws MalformedException {
        expect(at, '"', "a key in double quotes");
        int keyEnd = string(at);
        int colon = skipSpace(keyEnd);
        expect(colon, ':', "':'");
        into.learn(bytes, at, skipSpace(colon + 1), paths);
        byte[] name = bytes;
        int start = at + 1;
        int length = keyEnd - at - 2;
        if (escaped && paths != null) {
            unescape(start, keyEnd - 1, keyScratch.clear());
            name = keyScratch.text().array();
            start = 0;
            length = keyScratch.length();
        }
        JsonPaths.Key key = paths == null ? null : paths.find(name, start, length);
        into.wanted = key;
        into.exact = key == null || key.is(name, start);
    }

    private int array(int from, int depth) throws MalformedException {
        int at = open(from, depth);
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

    private int open(int at, int depth) throws MalformedException {
        if (depth > JsonLines.MAX_DEPTH) {
            throw new MalformedException("it is nested deeper than the limit of " + JsonLines.MAX_DEPTH, at);
        }
        return skipSpace(at + 1);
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

    private void keep(int[] cells, byte match, int from, int to) throws MalformedException {
        for (int index : cells) {
            if (match >= matches[index]) {
                matches[index] = match;
                strings[index] = bytes[from] == '"';
                Cell cell = row.cell(index);
                if (!strings[index]) {
                    // A number keeps its NaN, to be counted as it is read.
                    boolean empty = bytes[from] == 'n' || (bytes[from] == 'N' && index < row.firstNumberCell());
                    cell.set(bytes, from, empty ? from : to);
                } else if (!escaped) {
                    cell.set(bytes, from + 1, to - 1);
                } else if (unescape(from + 1, to - 1, cell.begin())) {
                    cell.finish();
                } else {
                    throw new MalformedException("a string holds half of a surrogate pair", from);
                }
            }
        }
    }

    private int string(int from) throws MalformedException {
        escaped = false;
        for (int at = from + 1; ; ) {
            long word = Bytes.getLong(bytes, at);
            // A borrow can mark a later byte wrongly, but never one before the first that is special.
            long special = ((word ^ '"' * LOW_BITS) - LOW_BITS) | ((word ^ '\\' * LOW_BITS) - LOW_BITS);
            special = (special | (word - ' ' * LOW_BITS)) & ~word & HIGH_BITS;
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
        if (ESCAPES.indexOf(bytes[at + 1]) >= 0) {
            return at + 2;
        }
        expect(at + 1, 'u', "an escape");
        for (int i = at + 2; i < at + 6; i++) {
            if (!HexFormat.isHexDigit(bytes[i])) {
                throw expected("a hexadecimal digit", i);
            }
        }
        return at + 6;
    }

    /** Decodes the inside of a checked string, and returns false if a surrogate lacks its partner. */
    private boolean unescape(int from, int to, TextBuilder out) {
        boolean whole = true;
        int at = from;
        for (int slash; (slash = Bytes.indexOf(bytes, at, to, (byte) '\\')) >= 0; ) {
            out.append(bytes, at, slash - at);
            if (bytes[slash + 1] != 'u') {
                out.append(ESCAPED.charAt(ESCAPES.indexOf(bytes[slash + 1])));
                at = slash + 2;
                continue;
            }
            char unit = unit(slash);
            int codePoint = unit;
            at = slash + 6;
            if (bytes[at] == '\\' && bytes[at + 1] == 'u' && Character.isSurrogatePair(unit, unit(at))) {
                codePoint = Character.toCodePoint(unit, unit(at));
                at += 6;
            } else if (Character.isSurrogate(unit)) {
                whole = false;
            }
            appendUtf8(codePoint, out);
        }
        out.append(bytes, at, to - at);
        return whole;
    }

    private char unit(int slash) {
        int unit = 0;
        for (int i = slash + 2; i < slash + 6; i++) {
            unit = unit << 4 | HexFormat.fromHexDigit(bytes[i]);
        }
        return (char) unit;
    }

    private static void appendUtf8(int codePoint, TextBuilder out) {
        int following = codePoint < 0x80 ? 0 : codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
        out.appendByte(following == 0 ? codePoint : 0xFF80 >> following | codePoint >> (6 * following));
        for (int shift = 6 * (following - 1); shift >= 0; shift -= 6) {
            out.appendByte(0x80 | (codePoint >> shift & 0x3F));
        }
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
