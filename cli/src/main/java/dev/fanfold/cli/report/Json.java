package dev.fanfold.cli.report;

import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** JSON as the coordinator reads and writes it. Jackson is slow to start, so a plain local run must not come here. */
public final class Json {
    /** Takes what an older or newer coordinator leaves out or adds. */
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    private Json() {}

    /** Returns a value as one line. */
    public static String line(Object value) {
        return MAPPER.writeValueAsString(value);
    }

    public static <T> T read(byte[] json, TypeReference<T> type) {
        return MAPPER.readValue(json, type);
    }
}
