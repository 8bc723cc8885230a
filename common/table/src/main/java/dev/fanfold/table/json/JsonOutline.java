package dev.fanfold.table.json;

import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.json.JsonMapper;

/** Tells what a JSON object holds. It loads Jackson, so it is for failures only. */
public final class JsonOutline {
    private JsonOutline() {}

    /** Returns the paths to the values of an object, for a message. */
    public static List<String> paths(String object) {
        List<String> paths = new ArrayList<>();
        try (JsonParser parser = JsonMapper.shared()
                .reader()
                .with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .createParser(object)) {
            for (JsonToken token; (token = parser.nextToken()) != null; ) {
                if (token.isScalarValue() || token == JsonToken.START_ARRAY) {
                    String pointer = parser.streamReadContext().pathAsPointer().toString();
                    paths.add(pointer.substring(1)
                            .replace('/', '.')
                            .replace("~1", "/")
                            .replace("~0", "~"));
                    parser.skipChildren();
                }
            }
        } catch (JacksonException e) {
            paths.add("...");
        }
        return paths;
    }
}
