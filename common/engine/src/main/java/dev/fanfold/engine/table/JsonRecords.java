package dev.fanfold.engine.table;

import dev.fanfold.engine.input.Format;
import dev.fanfold.engine.input.Records;
import dev.fanfold.engine.input.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.type.TypeFactory;

/** Reads JSON Lines into a job's records. No other format loads Jackson. */
final class JsonRecords<R extends Record> implements Format<R> {
    private final JsonLines lines = new JsonLines();
    private final Class<R> type;

    /** Is made at the first read, since every task defines the job and most read no file. */
    private @Nullable ObjectReader lazyReader;

    private JsonRecords(Class<R> type) {
        this.type = type;
    }

    private ObjectReader newReader() {
        StreamReadConstraints limits = StreamReadConstraints.builder()
                .maxNestingDepth(JsonLines.MAX_DEPTH)
                .maxStringLength(Integer.MAX_VALUE)
                .build();
        // Jackson's shared type factory and introspector cache classes, which would keep the job's loader alive.
        return JsonMapper.builder(
                        JsonFactory.builder().streamReadConstraints(limits).build())
                .typeFactory(TypeFactory.createDefaultInstance())
                .annotationIntrospector(new JacksonAnnotationIntrospector())
                .addModule(new SimpleModule().setDeserializerModifier(new WholeNumbers()))
                .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES, MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .build()
                .readerFor(type);
    }

    static <R extends Record> Format<R> of(Class<R> type) {
        return new JsonRecords<>(type);
    }

    /** Returns the paths to the values of an object, for a message. */
    static List<String> paths(String object) {
        List<String> paths = new ArrayList<>();
        try (JsonParser parser = JsonMapper.shared().createParser(object)) {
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

    @Override
    public Content content() {
        return Content.CHARACTERS;
    }

    @Override
    public long boundary(Source source, long position) throws IOException {
        return JsonLines.boundary(source, position);
    }

    @Override
    public void read(Source source, long from, long to, Records<R> records) throws Exception {
        if (lazyReader == null) {
            lazyReader = newReader();
        }
        ObjectReader reader = lazyReader;
        lines.read(source, from, to, records, (bytes, start, limit, offset) -> {
            int end = JsonLines.lineEnd(bytes, start, limit);
            if (bytes[start] != '{') {
                records.reject(offset, "the line does not start with '{', and JSON Lines has one object on each line.");
                return end;
            }
            R record;
            try {
                record = reader.readValue(bytes, start, end - start);
            } catch (JacksonException e) {
                records.reject(offset, describe(e));
                return end;
            }
            records.accept(record, offset);
            return end;
        });
    }

    private static String describe(JacksonException failure) {
        String path = failure.getPath().stream()
                .map(step -> step.getPropertyName() != null ? step.getPropertyName() : String.valueOf(step.getIndex()))
                .collect(Collectors.joining("."));
        // The advice in brackets names settings of Jackson's, which a job cannot reach.
        String cause = failure.getOriginalMessage().replaceAll(" \\([^()]*(Feature|Coercion)[^()]*\\)", "");
        return path.isEmpty() ? cause : "in the field " + Messages.quote(path) + ": " + cause;
    }
}
