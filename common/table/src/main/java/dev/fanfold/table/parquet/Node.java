package dev.fanfold.table.parquet;

import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Type;
import java.util.List;
import org.apache.parquet.format.SchemaElement;

/**
 * A field, and how a file stores it. Only leaves are stored, each value with two levels that say where it belongs.
 *
 * @param path the names from the top, for messages
 * @param defined the least definition level at which it is not null; a list or map has an entry at the next one
 * @param repeats the repetition level of a list's or map's later entries, or the highest one of anything else
 * @param firstLeaf the place of its first leaf among all of the file's
 */
record Node(
        Field field,
        String path,
        SchemaElement element,
        int defined,
        int repeats,
        List<Node> children,
        int firstLeaf,
        int endLeaf) {

    Type type() {
        return field.type();
    }

    boolean isLeaf() {
        return children.isEmpty();
    }

    /** Returns whether a leaf is stored as numbers, and not as runs of bytes. */
    boolean storesNumbers() {
        return switch (element.type) {
            case BOOLEAN, INT32, INT64, FLOAT, DOUBLE -> true;
            case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> false;
        };
    }

    boolean storesBits() {
        return element.type == org.apache.parquet.format.Type.BOOLEAN;
    }

    boolean storesText() {
        return width() == 0 && (type().kind() == Type.Kind.STRING || type().kind() == Type.Kind.JSON);
    }

    /** Returns the bytes of each of a leaf's plain values, or 0 if its length precedes each. */
    int width() {
        return switch (element.type) {
            case BOOLEAN -> 1;
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case INT96 -> Long.BYTES + Integer.BYTES;
            case BYTE_ARRAY -> 0;
            case FIXED_LEN_BYTE_ARRAY -> element.type_length;
        };
    }

    /** Adds its leaves, in the order of the file, and returns the list. */
    List<Node> leaves(List<Node> into) {
        if (isLeaf()) {
            into.add(this);
        }
        for (Node child : children) {
            child.leaves(into);
        }
        return into;
    }
}
