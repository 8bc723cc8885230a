package dev.fanfold.table.schema;

import dev.fanfold.api.Text;
import dev.fanfold.table.json.JsonParsers;
import dev.fanfold.table.value.Column;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Adds what JSON's objects and arrays hold to the evidence. Only they make it load Jackson. */
final class NestedEvidence {
    /** What lies deeper stays JSON. */
    private static final int MAX_DEPTH = 16;

    private NestedEvidence() {}

    /** Takes a value that has been checked. */
    static void add(Text json, Evidence evidence, PlainValue plain) {
        try (JsonParser parser = JsonParsers.of(json)) {
            parser.nextToken();
            add(parser, evidence, plain, 0);
        }
    }

    private static void add(JsonParser parser, @Nullable Evidence evidence, PlainValue plain, int depth) {
        JsonToken token = parser.currentToken();
        if (evidence == null || token == JsonToken.VALUE_NULL) {
            parser.skipChildren();
        } else if (token.isScalarValue()) {
            addScalar(parser.getString(), token, evidence, plain);
        } else if (depth == MAX_DEPTH) {
            evidence.addValue(0);
            parser.skipChildren();
        } else if (token == JsonToken.START_ARRAY) {
            evidence.addValue(PlainValue.LIST);
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                add(parser, evidence.element(), plain, depth + 1);
            }
        } else {
            evidence.addValue(PlainValue.STRUCT);
            for (String name; (name = parser.nextName()) != null; ) {
                parser.nextToken();
                evidence.addValue(isUnicode(name) && !name.isEmpty() ? PlainValue.STRUCT : 0);
                add(parser, evidence.field(name), plain, depth + 1);
            }
        }
    }

    private static void addScalar(String text, JsonToken token, Evidence evidence, PlainValue plain) {
        if (!isUnicode(text)) {
            evidence.addValue(0);
        } else if (token == JsonToken.VALUE_STRING || !text.equals("NaN")) {
            byte kind =
                    token == JsonToken.VALUE_STRING ? Column.TEXT : token.isBoolean() ? Column.BOOLEAN : Column.NUMBER;
            evidence.addScalar(Text.of(text), kind, plain);
        }
    }

    /** Returns false for a text with half of a surrogate pair, which only JSON's escapes can hold. */
    private static boolean isUnicode(String text) {
        for (int at = 0, next; at < text.length(); at += Character.charCount(next)) {
            next = text.codePointAt(at);
            if (next >= Character.MIN_SURROGATE && next <= Character.MAX_SURROGATE) {
                return false;
            }
        }
        return true;
    }
}
