package dev.fanfold.table.parquet;

import dev.fanfold.api.Text;
import dev.fanfold.table.json.JsonParsers;
import dev.fanfold.table.value.Messages;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * A JSON value that keeps its spelling.
 *
 * @param token the one with which it starts
 * @param source its bytes
 * @param text a string's characters, or the spelling of another scalar
 * @param members an object's, with the last value of a name that is repeated
 */
record JsonValue(JsonToken token, Text source, String text, List<JsonValue> items, Map<String, JsonValue> members) {
    static final JsonValue NULL = new JsonValue(JsonToken.VALUE_NULL, Text.of("null"), "null", List.of(), Map.of());

    static JsonValue string(String text) {
        return new JsonValue(JsonToken.VALUE_STRING, Text.of(text), text, List.of(), Map.of());
    }

    static JsonValue parse(Text json) {
        try (JsonParser parser = parser(json)) {
            JsonValue value = parser.nextToken() == null ? null : read(parser, json);
            if (value == null || parser.nextToken() != null) {
                throw invalid(json);
            }
            return value;
        } catch (JacksonException e) {
            throw invalid(json);
        }
    }

    /** Refuses text that is not one JSON value. */
    static void check(Text json) {
        try (JsonParser parser = parser(json)) {
            if (parser.nextToken() == null || parser.skipChildren().nextToken() != null) {
                throw invalid(json);
            }
        } catch (JacksonException e) {
            throw invalid(json);
        }
    }

    /** A bare NaN counts as null, as it does at the top of a row. */
    boolean isNull() {
        return token == JsonToken.VALUE_NULL || (token.isNumeric() && text.equals("NaN"));
    }

    private static JsonParser parser(Text json) {
        return JsonParsers.of(json);
    }

    private static Refusal invalid(Text json) {
        return new Refusal("the value " + Messages.quote(json) + " is not valid JSON.");
    }

    private static JsonValue read(JsonParser parser, Text json) {
        JsonToken token = parser.currentToken();
        int from = (int) parser.currentTokenLocation().getByteOffset();
        String text = "";
        List<JsonValue> items = List.of();
        Map<String, JsonValue> members = Map.of();
        if (token == JsonToken.START_ARRAY) {
            items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(read(parser, json));
            }
        } else if (token == JsonToken.START_OBJECT) {
            members = new LinkedHashMap<>();
            for (String name; (name = parser.nextName()) != null; ) {
                parser.nextToken();
                members.put(name, read(parser, json));
            }
        } else {
            text = parser.getString();
        }
        boolean bare = token.isScalarValue() && token != JsonToken.VALUE_STRING;
        int to = bare ? from + text.length() : (int) parser.currentLocation().getByteOffset();
        return new JsonValue(token, new Text().set(json, from, to), text, items, members);
    }
}
