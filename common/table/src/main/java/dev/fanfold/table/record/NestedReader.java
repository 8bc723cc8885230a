package dev.fanfold.table.record;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.table.json.JsonParsers;
import dev.fanfold.table.record.RecordType.Component;
import dev.fanfold.table.value.Messages;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Makes lists, maps and records of JSON, as which columns hold the nested values of every format. */
final class NestedReader {

    private final String column;
    private final IdentityHashMap<JavaType, ScalarParser> scalars = new IdentityHashMap<>();
    private final TextBuilder scratch = new TextBuilder();
    private @Nullable BoundTypes bound;
    private boolean base64;

    NestedReader(String column) {
        this.column = column;
    }

    /** Returns the value outside any {@code Optional}. */
    @Nullable
    Object read(Text json, JavaType type, boolean bytesAreBase64) throws Mismatch {
        base64 = bytesAreBase64;
        try (JsonParser parser = JsonParsers.of(json)) {
            parser.nextToken();
            return bare(parser, type, column);
        } catch (JacksonException e) {
            // The advice in brackets names settings of Jackson's, which a job cannot reach.
            throw new Mismatch("in the column " + Messages.quote(column) + ": "
                    + e.getOriginalMessage().replaceAll(" \\([^()]*(Feature|Coercion)[^()]*\\)", ""));
        }
    }

    private @Nullable Object bare(JsonParser parser, JavaType type, String name) throws Mismatch {
        JsonToken token = parser.currentToken();
        Kind kind = type.kind();
        if (token == JsonToken.VALUE_NULL
                || (token == JsonToken.VALUE_NUMBER_FLOAT && parser.getString().equals("NaN"))) {
            return null;
        }
        if (kind == Kind.OTHER || (kind.isTime() && token != JsonToken.VALUE_STRING)) {
            if (bound == null) {
                bound = new BoundTypes();
            }
            return bound.read(parser, type);
        }
        if (token == JsonToken.VALUE_NUMBER_INT && kind == Kind.LONG) {
            return parser.getLongValue();
        }
        if (token == JsonToken.VALUE_NUMBER_INT && kind == Kind.INT) {
            return parser.getIntValue();
        }
        if (kind.isScalar() && token.isScalarValue()) {
            return scalar(parser.getString(), type, name);
        }
        if (kind.isScalar() || token != (kind == Kind.LIST ? JsonToken.START_ARRAY : JsonToken.START_OBJECT)) {
            throw Mismatch.of(parser.getString(), path(name), type);
        }
        return switch (kind) {
            case LIST -> list(parser, type.arguments().get(0), name);
            case MAP -> map(parser, type.arguments().get(0), type.arguments().get(1), name);
            default -> record(parser, type.record());
        };
    }

    private @Nullable Object scalar(String text, JavaType type, String name) throws Mismatch {
        if (type.kind() == Kind.STRING) {
            return text;
        }
        try {
            return scalars.computeIfAbsent(type, ScalarParser::new)
                    .fromText(scratch.clear().append(text).text(), base64);
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw Mismatch.of(text, path(name), type);
        }
    }

    private List<@Nullable Object> list(JsonParser parser, JavaType element, String name) throws Mismatch {
        List<@Nullable Object> list = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            list.add(element.wrap(bare(parser, element, name)));
        }
        return list;
    }

    private Map<Object, @Nullable Object> map(JsonParser parser, JavaType keys, JavaType values, String name)
            throws Mismatch {
        Map<Object, @Nullable Object> map = new LinkedHashMap<>();
        for (String spelt; (spelt = parser.nextName()) != null; ) {
            Object key = scalar(spelt, keys, name);
            if (key == null) {
                throw Mismatch.of(spelt, path(name), keys);
            }
            parser.nextToken();
            map.put(key, values.wrap(bare(parser, values, name)));
        }
        return map;
    }

    /** As at the top of a row, a field in another letter case stands in where the exact name is missing. */
    private Object record(JsonParser parser, RecordType type) throws Mismatch {
        List<Component> components = type.components();
        @Nullable Object[] values = new Object[components.size()];
        boolean[] exact = new boolean[values.length];
        for (String name; (name = parser.nextName()) != null; ) {
            parser.nextToken();
            int place = placeOf(name, components);
            boolean same = place >= 0 && components.get(place).name().equals(name);
            if (same || (place >= 0 && !exact[place])) {
                exact[place] = same;
                values[place] = bare(parser, components.get(place).type(), name);
            } else {
                parser.skipChildren();
            }
        }
        for (int i = 0; i < values.length; i++) {
            Component component = components.get(i);
            if (values[i] == null && component.type().isPrimitive()) {
                throw Mismatch.empty(path(component.name()), component.type());
            }
            values[i] = component.type().wrap(values[i]);
        }
        return type.make(values);
    }

    private static int placeOf(String name, List<Component> components) {
        int similar = -1;
        for (int i = 0; i < components.size(); i++) {
            if (components.get(i).name().equals(name)) {
                return i;
            }
            similar = components.get(i).name().equalsIgnoreCase(name) ? i : similar;
        }
        return similar;
    }

    private String path(String name) {
        return name.equals(column) ? column : column + "." + name;
    }
}
