package dev.fanfold.table.record;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.UsageException;
import dev.fanfold.table.json.JsonLines;
import dev.fanfold.table.json.JsonStrings;
import dev.fanfold.table.record.RecordType.Component;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts the values of one component, or of something inside it, into a column. There a nested value is JSON. */
final class ComponentWriter {
    private static final Text NULL = Text.of("null");

    private final Component component;
    private final JavaType type;
    private final boolean typed;
    private final @Nullable Integer scale;
    private final @Nullable ScalarWriter scalar;
    private final TextBuilder scratch = new TextBuilder();

    /** Are made when they are first needed, since a record may hold itself. */
    private @Nullable List<ComponentWriter> children;

    /** Takes the last two as {@link ScalarWriter} does. */
    ComponentWriter(Component component, JavaType type, boolean typed, @Nullable Integer scale) {
        this.component = component;
        this.type = type;
        this.typed = typed;
        this.scale = scale;
        scalar = type.kind().isScalar() ? new ScalarWriter(component.label(), type.kind(), typed, scale) : null;
    }

    /** Returns the column that holds such values, and refuses a type that none does. */
    Field field() {
        return field(component.name(), new ArrayList<>());
    }

    /** Makes a column of the component's one value in a record. */
    void fill(Object record, Type columnType, Column column) {
        Object value = component.valueIn(record);
        TextBuilder out = column.reset(columnType, 1).builder();
        byte kind = columnType.valueKind();
        if (value == null) {
            kind = Column.NULL;
        } else if (scalar == null) {
            appendJson(value, 1, out);
            kind = Column.NESTED;
        } else if (columnType.isFixed()) {
            column.longs()[0] = scalar.toLong(value);
        } else if (typed && value instanceof byte[] bytes) {
            out.append(bytes, 0, bytes.length);
        } else {
            kind = scalar.append(value, out);
        }
        column.end(0, kind);
    }

    private Field field(String name, List<RecordType> around) {
        if (scalar != null) {
            return new Field(name, scalar.type(), type.isPrimitive());
        }
        if (type.kind() == Kind.OTHER) {
            throw new UsageException(component.describe() + ", and a table cannot hold " + type.simpleName()
                    + ". Make it a String, a number, a boolean, a byte[], an enum, a UUID, a date, a time or a record,"
                    + " or a List, Map or Optional of these.");
        }
        List<RecordType> inside = new ArrayList<>(around);
        if (type.kind() == Kind.RECORD) {
            if (around.contains(type.record())) {
                if (typed) {
                    throw new UsageException(component.describe() + ", which holds itself, and Parquet's columns have a"
                            + " fixed depth. Write it as JSON Lines.");
                }
                return Field.optional(name, Type.JSON);
            }
            inside.add(type.record());
        }
        List<Field> fields = new ArrayList<>();
        for (ComponentWriter child : children()) {
            fields.add(child.field(child.component.name(), inside));
        }
        Type.Kind kind = switch (type.kind()) {
            case LIST -> Type.Kind.LIST;
            case MAP -> Type.Kind.MAP;
            default -> Type.Kind.STRUCT;
        };
        return Field.optional(name, Type.nested(kind, fields));
    }

    private List<ComponentWriter> children() {
        if (children == null) {
            children = new ArrayList<>();
            for (JavaType argument : type.arguments()) {
                children.add(new ComponentWriter(component, argument, typed, scale));
            }
            if (type.kind() == Kind.RECORD) {
                for (Component member : type.record().components()) {
                    children.add(new ComponentWriter(member, member.type(), typed, scale));
                }
            }
        }
        return children;
    }

    private void appendJson(@Nullable Object value, int depth, TextBuilder out) {
        if (value == null) {
            out.append(NULL);
        } else if (scalar != null) {
            if (scalar.append(value, scratch.clear()) == Column.TEXT) {
                JsonStrings.append(scratch.text(), out);
            } else {
                out.append(scratch.text());
            }
        } else if (depth >= JsonLines.MAX_DEPTH) {
            throw new IllegalArgumentException(component.label() + " is nested more than " + JsonLines.MAX_DEPTH
                    + " levels deep, which is the limit for JSON.");
        } else if (type.kind() == Kind.LIST) {
            appendElements((List<?>) value, depth + 1, out.appendByte('['));
            out.appendByte(']');
        } else {
            out.appendByte('{');
            if (type.kind() == Kind.MAP) {
                appendEntries((Map<?, ?>) value, depth + 1, out);
            } else {
                appendMembers(value, depth + 1, out);
            }
            out.appendByte('}');
        }
    }

    private void appendElements(List<?> list, int depth, TextBuilder out) {
        ComponentWriter elements = children().get(0);
        int start = out.length();
        for (Object element : list) {
            elements.appendJson(elements.type.unwrap(element), depth, separated(start, out));
        }
    }

    private void appendEntries(Map<?, ?> map, int depth, TextBuilder out) {
        ScalarWriter keys = requireNonNull(children().get(0).scalar);
        ComponentWriter values = children().get(1);
        int start = out.length();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            if (entry.getKey() == null) {
                throw new IllegalArgumentException(component.label() + " has a null key, which no table can hold.");
            }
            keys.append(entry.getKey(), scratch.clear());
            JsonStrings.append(scratch.text(), separated(start, out));
            values.appendJson(values.type.unwrap(entry.getValue()), depth, out.appendByte(':'));
        }
    }

    /** A component's name needs no escapes. */
    private void appendMembers(Object record, int depth, TextBuilder out) {
        int start = out.length();
        for (ComponentWriter member : children()) {
            separated(start, out)
                    .appendByte('"')
                    .append(member.component.name())
                    .appendByte('"');
            member.appendJson(member.component.valueIn(record), depth, out.appendByte(':'));
        }
    }

    private static TextBuilder separated(int start, TextBuilder out) {
        return out.length() > start ? out.appendByte(',') : out;
    }
}
