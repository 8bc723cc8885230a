package dev.fanfold.table.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Writes nested values that are equal in one way, whatever their spacing, their escapes and the order of their keys. */
public final class CanonicalJson {
    private CanonicalJson() {}

    /** Appends compact JSON with sorted keys, and without the members that are null, as Parquet's structs have them. */
    public static void append(Text json, TextBuilder out) {
        write(parse(json), out);
    }

    /** Appends only the strings, numbers and booleans in it, in that same order, each with a line break after it. */
    public static void appendLeaves(Text json, TextBuilder out) {
        writeLeaves(parse(json), out);
    }

    /** A value that is no string, as it is written. */
    private record Literal(String text) {}

    private static Object parse(Text json) {
        try (JsonParser parser = JsonParsers.of(json)) {
            parser.nextToken();
            return read(parser);
        } catch (JacksonException e) {
            // What the scanner has let through and the library refuses is still equal to its own bytes.
            return new Literal(json.toString());
        }
    }

    private static Object read(JsonParser parser) {
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            List<Object> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(read(parser));
            }
            return items;
        }
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            Map<String, Object> members = new TreeMap<>();
            for (String name; (name = parser.nextName()) != null; ) {
                if (parser.nextToken() == JsonToken.VALUE_NULL) {
                    members.remove(name);
                } else {
                    members.put(name, read(parser));
                }
            }
            return members;
        }
        return parser.currentToken() == JsonToken.VALUE_STRING ? parser.getString() : new Literal(parser.getString());
    }

    private static void write(Object value, TextBuilder out) {
        int start = out.length();
        if (value instanceof List<?> items) {
            out.append('[');
            items.forEach(item -> write(item, out.length() > start + 1 ? out.append(',') : out));
            out.append(']');
        } else if (value instanceof Map<?, ?> members) {
            out.append('{');
            members.forEach((name, member) -> {
                write(name, out.length() > start + 1 ? out.append(',') : out);
                write(member, out.append(':'));
            });
            out.append('}');
        } else if (value instanceof Literal literal) {
            out.append(literal.text());
        } else {
            writeString((String) value, out);
        }
    }

    private static void writeString(String string, TextBuilder out) {
        byte[] bytes = string.getBytes(UTF_8);
        JsonStrings.append(bytes, 0, bytes.length, out);
        // Encoding has made a question mark of each half of a surrogate pair.
        for (int at = 0, character; at < string.length(); at += Character.charCount(character)) {
            character = string.codePointAt(at);
            if (character >= Character.MIN_SURROGATE && character <= Character.MAX_SURROGATE) {
                out.append('u').append(at).append(':').append(character);
            }
        }
    }

    private static void writeLeaves(Object value, TextBuilder out) {
        if (value instanceof List<?> items) {
            items.forEach(item -> writeLeaves(item, out));
        } else if (value instanceof Map<?, ?> members) {
            members.values().forEach(member -> writeLeaves(member, out));
        } else {
            out.append(value instanceof Literal literal ? literal.text() : (String) value)
                    .append('\n');
        }
    }
}
