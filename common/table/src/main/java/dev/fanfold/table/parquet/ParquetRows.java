package dev.fanfold.table.parquet;

import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Some row groups of a file, in batches. A column is read from storage only when it is asked for. */
public final class ParquetRows {
    private static final int MAX_RANGE_BYTES = 1 << 20;
    private static final int MIN_RANGE_BYTES = 64 << 10;

    /** Past 32 leaves, each further one reads in shorter ranges, which bounds the memory for a wide table. */
    private static final int SHARED_RANGE_BYTES = 32 * MAX_RANGE_BYTES;

    private final Source source;
    private final Node root;
    private final List<RowGroup> groups;
    private final Map<List<String>, Cursor> cursors = new HashMap<>();
    private int leaves;
    private int group;
    private long rowInGroup;
    private int rows;

    /** A field's reader, and how far it has come. */
    private static final class Cursor {
        final Node node;
        final FieldReader reader;
        int group = -1;
        long rowInGroup;

        Cursor(Node node, FieldReader reader) {
            this.node = node;
            this.reader = reader;
        }
    }

    ParquetRows(Source source, Node root, List<RowGroup> groups) {
        this.source = source;
        this.root = root;
        this.groups = groups;
    }

    /** Moves to the next batch and returns its rows, or 0 at the end. The batches are the same for any split. */
    public int next() throws IOException {
        rowInGroup += rows;
        if (group < groups.size() && rowInGroup == groups.get(group).rows()) {
            group++;
            rowInGroup = 0;
        }
        rows = group == groups.size()
                ? 0
                : (int) Math.min(
                        groups.get(group).batchRows(), groups.get(group).rows() - rowInGroup);
        return rows;
    }

    /** Returns the place of the batch's first row in the whole file, from 0. */
    public long firstRow() {
        return groups.get(group).firstRow() + rowInGroup;
    }

    /**
     * Reads the batch's values of a top-level column, or of a field inside structs, which is null where one of them
     * is. Call it at most once for each path and batch. The values are valid until {@link #next}.
     */
    public void read(List<String> path, Column into) throws IOException {
        Cursor cursor = cursors.get(path);
        if (cursor == null) {
            cursor = open(path);
            cursors.put(List.copyOf(path), cursor);
        }
        if (cursor.group != group) {
            cursor.reader.start(groups.get(group));
            cursor.group = group;
            cursor.rowInGroup = 0;
        }
        if (cursor.rowInGroup > rowInGroup) {
            throw new IllegalStateException("This batch's values of " + path + " have been read.");
        }
        try {
            cursor.reader.skip(rowInGroup - cursor.rowInGroup);
            cursor.reader.read(rows, into);
            cursor.rowInGroup = rowInGroup + rows;
        } catch (Refusal e) {
            String place = "column " + Messages.quote(cursor.node.path()) + ", from row " + (firstRow() + 1);
            throw Messages.failure(source, place + ": " + e.reason());
        }
    }

    private Cursor open(List<String> path) {
        Node node = root;
        for (String name : path) {
            node = child(node, name);
        }
        List<LeafReader> readers = new ArrayList<>();
        for (Node leaf : node.leaves(new ArrayList<>())) {
            int range = Math.max(MIN_RANGE_BYTES, Math.min(MAX_RANGE_BYTES, SHARED_RANGE_BYTES / ++leaves));
            readers.add(new LeafReader(leaf, new PageInput(source, range)));
        }
        return new Cursor(node, node.isLeaf() ? readers.get(0) : new Assembler(node, readers, source.maxRecordBytes()));
    }

    private static Node child(Node parent, String name) {
        for (Node child : parent.children()) {
            if (parent.type().kind() == Type.Kind.STRUCT && child.field().name().equals(name)) {
                return child;
            }
        }
        throw new IllegalArgumentException("The file has no field " + name + " there.");
    }
}
