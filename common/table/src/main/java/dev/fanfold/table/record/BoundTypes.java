package dev.fanfold.table.record;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.type.TypeFactory;

/** Reads JSON into types that are no table's, such as a set or an {@code Object}. Nothing else loads Jackson's binding. */
final class BoundTypes {
    // Jackson's shared type factory and introspector cache classes, which would keep the job's loader alive.
    private final JsonMapper mapper = JsonMapper.builder()
            .typeFactory(TypeFactory.createDefaultInstance())
            .annotationIntrospector(new JacksonAnnotationIntrospector())
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES, MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .disable(
                    DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                    DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                    DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .build();

    /** Reads the value at which a parser stands. */
    @Nullable
    Object read(JsonParser parser, JavaType type) {
        return mapper.readValue(parser, mapper.constructType(type.declared()));
    }
}
