package dev.fanfold.table.parquet;

import static org.apache.parquet.format.FieldRepetitionType.OPTIONAL;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;

import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.Type;
import dev.fanfold.table.value.Type.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;

/** Makes a tree of a footer's schema, by the format's rules for lists and maps and for their older forms. */
final class SchemaReader {
    private final List<SchemaElement> elements;
    private final IntUnaryOperator int96Scales;
    private int next;
    private int leaves;
    private int depth;

    private SchemaReader(List<SchemaElement> elements, IntUnaryOperator int96Scales) {
        this.elements = elements;
        this.int96Scales = int96Scales;
    }

    /**
     * Returns a struct of the top-level columns.
     *
     * @param int96Scales gives, for the place of a leaf, the decimals of a second to read if it is an INT96
     */
    static Node read(List<SchemaElement> elements, IntUnaryOperator int96Scales) {
        SchemaReader reader = new SchemaReader(elements, int96Scales);
        Node root = reader.struct(reader.take(), new Place("", "", true, 0, 0));
        if (reader.next < elements.size()) {
            throw Refusal.damaged("its schema has fields outside its root");
        }
        return root;
    }

    private record Place(String name, String path, boolean required, int defined, int repeats) {
        Place child(String childName, boolean childRequired) {
            String childPath = path.isEmpty() ? childName : path + "." + childName;
            return new Place(childName, childPath, childRequired, defined + (childRequired ? 0 : 1), repeats);
        }

        /** Returns the place of this list's or map's entries. */
        Place entries() {
            return new Place(name, path, true, defined + 1, repeats + 1);
        }
    }

    private SchemaElement take() {
        if (next == elements.size()) {
            throw Refusal.damaged("its schema ends early");
        }
        return elements.get(next++);
    }

    private Node field(SchemaElement element, String name, Place parent) {
        Place place = parent.child(name, element.repetition_type != OPTIONAL);
        return element.repetition_type == REPEATED
                ? repeated(Kind.LIST, element, place, List.of(entry(element, place)))
                : value(element, place);
    }

    /** Reads a repeated field that is itself the element of a list. */
    private Node entry(SchemaElement element, Place list) {
        return value(element, list.entries().child("element", true));
    }

    private Node value(SchemaElement element, Place place) {
        if (element.num_children <= 0) {
            return leaf(element, place);
        }
        if (++depth > Limits.DEPTH) {
            throw new Refusal("its values are nested more than " + Limits.DEPTH + " deep, which is the limit.");
        }
        Node node = group(element, place);
        depth--;
        return node;
    }

    private Node group(SchemaElement element, Place place) {
        boolean logical = element.logicalType != null;
        boolean list = element.converted_type == ConvertedType.LIST || (logical && element.logicalType.isSetLIST());
        boolean map = element.converted_type == ConvertedType.MAP
                || element.converted_type == ConvertedType.MAP_KEY_VALUE
                || (logical && element.logicalType.isSetMAP());
        if (!(list || map) || element.num_children != 1 || !nextRepeats()) {
            return struct(element, place);
        }
        SchemaElement entry = take();
        if (map && entry.num_children == 2) {
            Node key = field(take(), "key", place.entries());
            return repeated(Kind.MAP, element, place, List.of(key, field(take(), "value", place.entries())));
        }
        boolean twoLevels = entry.num_children != 1
                || nextRepeats()
                || entry.name.equals("array")
                || entry.name.equals(element.name + "_tuple");
        Node item = twoLevels ? entry(entry, place) : field(take(), "element", place.entries());
        return repeated(Kind.LIST, element, place, List.of(item));
    }

    private boolean nextRepeats() {
        return next < elements.size() && elements.get(next).repetition_type == REPEATED;
    }

    private Node struct(SchemaElement element, Place place) {
        List<Node> children = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (int i = 0; i < element.num_children; i++) {
            SchemaElement child = take();
            children.add(field(child, child.name, place));
            if (!names.add(child.name)) {
                throw new Refusal("two columns are named "
                        + Messages.quote(children.get(i).path()) + ". Give each a name of its own.");
            }
        }
        Type type = Type.nested(Kind.STRUCT, fields(children));
        boolean variant = element.logicalType != null && element.logicalType.isSetVARIANT();
        return parent(variant ? Annotations.on(type, Annotations.VARIANT) : type, element, place, 0, children);
    }

    private Node repeated(Kind kind, SchemaElement element, Place place, List<Node> children) {
        return parent(Type.nested(kind, fields(children)), element, place, 1, children);
    }

    private Node parent(Type type, SchemaElement element, Place place, int repeats, List<Node> children) {
        Field field = new Field(place.name, type, place.required);
        int first = children.isEmpty() ? leaves : children.get(0).firstLeaf();
        return new Node(field, place.path, element, place.defined, place.repeats + repeats, children, first, leaves);
    }

    private Node leaf(SchemaElement element, Place place) {
        if (element.type == null) {
            throw new Refusal("the column " + Messages.quote(place.path) + " has neither a type nor fields.");
        }
        if (leaves == Limits.COLUMNS) {
            throw new Refusal("it has more than " + Limits.COLUMNS + " columns, which is the limit.");
        }
        Type type = LeafTypes.read(element, int96Scales.applyAsInt(leaves));
        Field field = new Field(place.name, type, place.required);
        return new Node(field, place.path, element, place.defined, place.repeats, List.of(), leaves, ++leaves);
    }

    private static List<Field> fields(List<Node> nodes) {
        List<Field> fields = new ArrayList<>();
        for (Node node : nodes) {
            fields.add(node.field());
        }
        return fields;
    }
}
