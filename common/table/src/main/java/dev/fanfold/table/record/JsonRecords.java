package dev.fanfold.table.record;

import dev.fanfold.api.Counter;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.json.JsonLines;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.Omission;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.type.TypeFactory;

/** Reads JSON Lines into a job's records. No other format loads Jackson. */
public final class JsonRecords<R extends Record> implements Format<R> {
    private static final byte[] NAN = {'N', 'a', 'N'};

    private final JsonLines lines = new JsonLines();
    private final Class<R> type;
    private final Function<String, Counter> counters;

    /** Is made at the first read, since every task defines the job and most read no file. */
    private @Nullable ObjectReader lazyReader;

    private JsonRecords(Class<R> type, Function<String, Counter> counters) {
        this.type = type;
        this.counters = counters;
    }

    private ObjectReader newReader() {
        StreamReadConstraints limits = StreamReadConstraints.builder()
                .maxNestingDepth(JsonLines.MAX_DEPTH)
                .maxStringLength(Integer.MAX_VALUE)
                .build();
        // Jackson's shared type factory and introspector cache classes, which would keep the job's loader alive.
        return JsonMapper.builder(JsonFactory.builder()
                        .streamReadConstraints(limits)
                        .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                        .build())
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

    public static <R extends Record> Format<R> of(Class<R> type, Function<String, Counter> counters) {
        return new JsonRecords<>(type, counters);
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
        long blankLines = lines.read(source, from, to, new JsonLines.Lines() {
            @Override
            public void reject(long offset, String cause) {
                records.reject(offset, cause);
            }

            @Override
            public boolean endBlock() {
                return true;
            }

            @Override
            public int accept(byte[] bytes, int start, int limit, long offset) throws Exception {
                int end = JsonLines.lineEnd(bytes, start, limit);
                if (bytes[start] != '{') {
                    records.reject(
                            offset, "the line does not start with '{', and JSON Lines has one object on each line.");
                    return end;
                }
                R record;
                try {
                    byte[] mended = withNullForNaN(bytes, start, end);
                    record = mended != null ? reader.readValue(mended) : reader.readValue(bytes, start, end - start);
                } catch (JacksonException e) {
                    records.reject(offset, describe(e));
                    return end;
                }
                records.accept(record, offset);
                return end;
            }
        });
        Omission.BLANK.count(blankLines, counters);
    }

    /** Returns a copy of a line with null for each NaN outside its strings, or null if it has no NaN at all. */
    private byte @Nullable [] withNullForNaN(byte[] bytes, int from, int to) {
        int first = Bytes.indexOf(bytes, from, to, NAN[0]);
        while (first >= 0 && !isNaN(bytes, first)) {
            first = Bytes.indexOf(bytes, first + 1, to, NAN[0]);
        }
        if (first < 0) {
            return null;
        }
        TextBuilder line = new TextBuilder();
        boolean inString = false;
        for (int at = from, size; at < to; at += size) {
            if (!inString && isNaN(bytes, at)) {
                size = NAN.length;
                line.append("null");
                Omission.NULL.count(1, counters);
            } else {
                inString ^= bytes[at] == '"';
                size = bytes[at] == '\\' ? 2 : 1;
                line.append(bytes, at, size);
            }
        }
        return line.text().toByteArray();
    }

    private static boolean isNaN(byte[] bytes, int at) {
        return Arrays.equals(bytes, at, at + NAN.length, NAN, 0, NAN.length);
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
