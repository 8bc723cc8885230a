package dev.fanfold.table.parquet;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.table.json.JsonStrings;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Scalars;
import dev.fanfold.table.value.Type;
import java.io.IOException;
import java.util.List;

/** Reads a struct, list or map as JSON text, from the entries of its leaves. */
final class Assembler implements FieldReader {
    private final Node top;
    private final Entries[] leaves;
    private final int maxValueBytes;
    private final Text text = new Text();
    private final TextBuilder scalar = new TextBuilder();
    private final Part whole;
    private long limit;

    /** A node, with its name as JSON and a colon. */
    private record Part(Node node, Text label, List<Part> children) {
        static Part of(Node node) {
            TextBuilder label = new TextBuilder();
            JsonStrings.append(Text.of(node.field().name()), label);
            return new Part(
                    node,
                    label.appendByte(':').text(),
                    node.children().stream().map(Part::of).toList());
        }
    }

    /** A leaf's entries, one at a time. */
    private static final class Entries {
        final LeafReader reader;
        final Column values = new Column();
        int next;
        int count;

        Entries(LeafReader reader) {
            this.reader = reader;
        }

        boolean hasNext() throws IOException {
            if (next == count) {
                count = reader.readEntries(values);
                next = 0;
            }
            return count > 0;
        }

        /** Returns the place of the next entry, and stays there. */
        int peek() throws IOException {
            if (!hasNext()) {
                throw Refusal.damaged("values are missing");
            }
            return next;
        }

        int take() throws IOException {
            peek();
            return next++;
        }

        /** Returns the level at which the next entry repeats, which is 0 if it starts a row or there is none. */
        int repetition() throws IOException {
            return reader.leaf().repeats() > 0 && hasNext() ? reader.repetition(next) : 0;
        }

        void skipRows(long rows) throws IOException {
            if (reader.leaf().repeats() == 0) {
                int held = (int) Math.min(rows, count - next);
                next += held;
                reader.skip(rows - held);
                return;
            }
            for (long row = 0; row < rows; row++) {
                do {
                    take();
                } while (repetition() > 0);
            }
        }
    }

    Assembler(Node top, List<LeafReader> readers, int maxValueBytes) {
        this.top = top;
        this.maxValueBytes = maxValueBytes;
        leaves = readers.stream().map(Entries::new).toArray(Entries[]::new);
        whole = Part.of(top);
    }

    @Override
    public void start(RowGroup group) {
        for (Entries leaf : leaves) {
            leaf.reader.start(group);
            leaf.next = 0;
            leaf.count = 0;
        }
    }

    @Override
    public void skip(long rows) throws IOException {
        for (Entries leaf : leaves) {
            leaf.skipRows(rows);
        }
    }

    @Override
    public void read(int rows, Column into) throws IOException {
        TextBuilder out = into.reset(top.type(), rows).builder();
        for (int row = 0; row < rows; row++) {
            for (Entries leaf : leaves) {
                if (leaf.repetition() > 0) {
                    throw Refusal.damaged("its fields disagree about where a row starts");
                }
            }
            Limits.checkBatch(out.length());
            limit = (long) out.length() + maxValueBytes;
            boolean isNull = skipBelow(top, top.defined());
            if (!isNull) {
                appendValue(whole, out);
            }
            into.end(row, isNull ? Column.NULL : Column.NESTED);
        }
    }

    private Entries firstLeaf(Node node) {
        return leaves[node.firstLeaf() - top.firstLeaf()];
    }

    /** Returns whether a node's next value is not defined up to a level, and then passes its entry in each leaf. */
    private boolean skipBelow(Node node, int level) throws IOException {
        Entries first = firstLeaf(node);
        if (first.reader.definition(first.peek()) >= level) {
            return false;
        }
        for (int i = node.firstLeaf(); i < node.endLeaf(); i++) {
            leaves[i - top.firstLeaf()].take();
        }
        return true;
    }

    private void append(Part part, TextBuilder out) throws IOException {
        if (skipBelow(part.node, part.node.defined())) {
            out.append("null");
        } else {
            appendValue(part, out);
        }
        if (out.length() > limit) {
            throw new Refusal("a value takes more than " + maxValueBytes
                    + " bytes as JSON, which is the limit of a record. Raise --max-record-size.");
        }
    }

    private void appendValue(Part part, TextBuilder out) throws IOException {
        switch (part.node.type().kind()) {
            case STRUCT -> {
                for (int i = 0; i < part.children.size(); i++) {
                    Part child = part.children.get(i);
                    append(child, out.appendByte(i == 0 ? '{' : ',').append(child.label));
                }
                out.appendByte('}');
            }
            case LIST -> appendEntries(part, out.appendByte('[')).appendByte(']');
            case MAP -> appendEntries(part, out.appendByte('{')).appendByte('}');
            default -> appendScalar(firstLeaf(part.node), out);
        }
    }

    private TextBuilder appendEntries(Part part, TextBuilder out) throws IOException {
        Node node = part.node;
        boolean more = !skipBelow(node, node.defined() + 1);
        while (more) {
            if (node.type().kind() == Type.Kind.MAP) {
                appendKey(part.children.get(0), out);
            }
            append(part.children.get(part.children.size() - 1), out);
            more = firstLeaf(node).repetition() == node.repeats();
            if (more) {
                out.appendByte(',');
            }
        }
        return out;
    }

    /** Appends a key's text in quotes, whatever its type. */
    private void appendKey(Part key, TextBuilder out) throws IOException {
        if (skipBelow(key.node, key.node.defined())) {
            throw Refusal.damaged("a map has a null key");
        }
        int start = out.length();
        appendValue(key, out);
        if (out.text().byteAt(start) != '"' || key.node.type().kind() == Type.Kind.JSON) {
            scalar.clear().append(text.set(out.text(), start, out.length()));
            JsonStrings.append(scalar.text(), out.truncate(start));
        }
        out.appendByte(':');
    }

    private void appendScalar(Entries leaf, TextBuilder out) throws IOException {
        int index = leaf.take();
        Type type = leaf.values.type();
        byte kind = type.valueKind();
        if (type.isFixed()) {
            kind = Scalars.append(type, leaf.values.longs()[index], scalar.clear());
        } else if (type.kind() == Type.Kind.BINARY) {
            Scalars.appendBinary(leaf.values.get(index, text), scalar.clear());
        }
        Text value = type.isFixed() || type.kind() == Type.Kind.BINARY ? scalar.text() : leaf.values.get(index, text);
        if (kind == Column.TEXT) {
            JsonStrings.append(value, out);
        } else {
            out.append(value);
        }
    }
}
