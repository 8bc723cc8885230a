package dev.fanfold.table.parquet;

import dev.fanfold.api.Text;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.Scalars;
import dev.fanfold.table.value.Type;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JsonToken;

/** Writes the JSON text of structs, lists and maps as the entries of their leaves. */
final class Shredder {
    private final List<LeafWriter> leaves;
    private final Column scalar = new Column();
    private final Text text = new Text();

    Shredder(List<LeafWriter> leaves) {
        this.leaves = leaves;
    }

    void write(Node node, Column column, int from, int to) {
        for (int row = from; row < to; row++) {
            write(node, column.isNull(row) ? JsonValue.NULL : JsonValue.parse(column.get(row, text)), 0);
        }
    }

    private void write(Node node, JsonValue value, int repetition) {
        boolean required = node.field().required();
        if (value.isNull() && !(required && node.type().kind() == Type.Kind.JSON)) {
            if (required) {
                throw LeafWriter.nullIn(node);
            }
            writeNothing(node, repetition, node.defined() - 1);
        } else if (node.isLeaf()) {
            leaves.get(node.firstLeaf()).add(repetition, parse(node.type(), value));
        } else if (value.token()
                != (node.type().kind() == Type.Kind.LIST ? JsonToken.START_ARRAY : JsonToken.START_OBJECT)) {
            throw unfit(value, node.type());
        } else if (node.type().kind() == Type.Kind.STRUCT) {
            writeFields(node, value, repetition);
        } else if (value.items().isEmpty() && value.members().isEmpty()) {
            writeNothing(node, repetition, node.defined());
        } else {
            writeEntries(node, value, repetition);
        }
    }

    private void writeNothing(Node node, int repetition, int definition) {
        for (int i = node.firstLeaf(); i < node.endLeaf(); i++) {
            leaves.get(i).addNull(repetition, definition);
        }
    }

    private void writeFields(Node node, JsonValue value, int repetition) {
        int written = 0;
        for (Node child : node.children()) {
            JsonValue member = value.members().get(child.field().name());
            written += member == null ? 0 : 1;
            write(child, member == null ? JsonValue.NULL : member, repetition);
        }
        if (written < value.members().size()) {
            throw new Refusal("the value " + Messages.quote(value.source()) + " has a field that its type lacks.");
        }
    }

    private void writeEntries(Node node, JsonValue value, int first) {
        int repetition = first;
        Node head = node.children().get(0);
        for (JsonValue item : value.items()) {
            write(head, item, repetition);
            repetition = node.repeats();
        }
        for (Map.Entry<String, JsonValue> entry : value.members().entrySet()) {
            String key = entry.getKey();
            boolean nested = head.type().valueKind() == Column.NESTED;
            write(head, nested ? JsonValue.parse(Text.of(key)) : JsonValue.string(key), repetition);
            write(node.children().get(1), entry.getValue(), repetition);
            repetition = node.repeats();
        }
    }

    /** Returns a column of one value. */
    private Column parse(Type type, JsonValue value) {
        scalar.reset(type, 1);
        String content = value.text();
        if (type.kind() == Type.Kind.JSON) {
            scalar.builder().append(value.source());
        } else if (value.token().isStructStart()
                || (type.kind() == Type.Kind.BOOLEAN && !content.equals("true") && !content.equals("false"))) {
            throw unfit(value, type);
        } else {
            try {
                parse(type, content);
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                throw unfit(value, type);
            }
        }
        scalar.end(0, type.valueKind());
        return scalar;
    }

    private void parse(Type type, String content) {
        if (type.isFixed()) {
            scalar.longs()[0] = Scalars.parse(type, content);
        } else if (type.kind() == Type.Kind.BINARY) {
            Scalars.parseBinary(Text.of(content), scalar.builder());
        } else {
            for (int i = 0; i < content.length(); i++) {
                if (Character.isSurrogate(content.charAt(i)) && Character.isBmpCodePoint(content.codePointAt(i++))) {
                    throw new Refusal("the string " + Messages.quote(content)
                            + " has half a surrogate pair, which Parquet's UTF-8 cannot hold.");
                }
            }
            scalar.builder().append(content);
        }
    }

    private static Refusal unfit(JsonValue value, Type type) {
        return StoredForm.unfit(value.source().toString(), type);
    }
}
