package dev.fanfold.table.schema;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Table;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.batch.Form;
import dev.fanfold.table.key.KeyColumn;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.ColumnNames;
import dev.fanfold.table.value.Type;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What some of an input's rows show of it: its columns in the order in which they first come, their types, and its keys. */
public final class Survey {
    public static final int MAX_COLUMNS = 100_000;

    private static final int CELL_OVERHEAD_BYTES = 8;

    /** How much a job must know of the columns. */
    public enum Depth {
        NOTHING,
        NAMES,
        /** The types of columns that have none, as JSON needs. */
        MISSING_TYPES,
        TYPES
    }

    /**
     * What a job must know.
     *
     * @param copiesJson whether rows of JSON Lines are written as they are, so that their fields do not matter
     * @param keys how many of the query's columns are keys
     * @param readsKeyTexts whether it matters what keys without a type look like
     * @param lightBytes the size of all rows over which the input is {@linkplain #isHeavy heavy}, or 0 not to weigh it
     */
    public record Wants(Depth depth, boolean copiesJson, int keys, boolean readsKeyTexts, long lightBytes) {}

    /** One column. */
    static final class Entry {
        final String name;
        final Evidence evidence = new Evidence();
        boolean required;

        /** Whether it came from a header, where another spelling is the same column. In JSON it is another. */
        boolean loose;

        Entry(String name) {
            this.name = name;
        }
    }

    final Wants wants;
    final PlainValue plain;
    final List<Entry> entries = new ArrayList<>();

    private final Map<String, Integer> places = new HashMap<>();
    private final int[] keyClasses;
    private final List<FileColumn> lastFields = new ArrayList<>();
    private int[] lastPlaces = {};
    private long bytes;
    private boolean heavy;

    public Survey(Wants wants, Table options) {
        this.wants = wants;
        plain = new PlainValue(options);
        keyClasses = new int[wants.keys()];
    }

    /** Adds a batch, and returns whether more rows of its file could show more. */
    public boolean add(Batch batch) {
        boolean open = false;
        for (int key = 0; key < keyClasses.length; key++) {
            // Nothing more can change the order of a column that has texts.
            if ((keyClasses[key] & KeyColumn.TEXTS) == 0 || !wants.readsKeyTexts()) {
                Type type = batch.column(key).field().type();
                keyClasses[key] |= KeyColumn.classify(batch, batch.column(key), wants.readsKeyTexts());
                open |= type.kind() == Type.Kind.DYNAMIC || (wants.readsKeyTexts() && !type.isDeclared());
            }
        }
        if (wants.depth() != Depth.NOTHING && !copies(batch)) {
            open |= addFields(batch) || !batch.file().hasFixedFields();
        }
        if (wants.lightBytes() > 0 && !heavy) {
            weigh(batch);
        }
        return open || (wants.lightBytes() > 0 && !heavy);
    }

    /** Adds what later rows have shown. */
    public void add(Survey later) {
        List<String> names = new ArrayList<>();
        BitSet loose = new BitSet();
        BitSet required = new BitSet();
        for (Entry entry : later.entries) {
            loose.set(names.size(), entry.loose);
            required.set(names.size(), entry.required);
            names.add(entry.name);
        }
        int[] found = names.isEmpty() ? new int[0] : enter(names, loose, required);
        for (int i = 0; i < found.length; i++) {
            entries.get(found[i]).evidence.merge(later.entries.get(i).evidence);
        }
        for (int key = 0; key < keyClasses.length; key++) {
            keyClasses[key] |= later.keyClasses[key];
        }
        bytes += later.bytes;
        heavy |= later.heavy || (wants.lightBytes() > 0 && bytes > wants.lightBytes());
    }

    /** Returns the {@linkplain KeyColumn#classify classes} of a key's values. */
    public int keyClasses(int key) {
        return keyClasses[key];
    }

    public boolean isHeavy() {
        return heavy;
    }

    public List<String> names() {
        List<String> names = new ArrayList<>();
        entries.forEach(entry -> names.add(entry.name));
        return names;
    }

    public byte[] toBytes() throws IOException {
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        DataOutput out = new DataOutputStream(stored);
        out.writeLong(bytes);
        out.writeBoolean(heavy);
        for (int classes : keyClasses) {
            out.writeInt(classes);
        }
        out.writeInt(entries.size());
        for (Entry entry : entries) {
            TypeBytes.writeName(entry.name, out);
            out.writeBoolean(entry.required);
            out.writeBoolean(entry.loose);
            entry.evidence.write(out);
        }
        return stored.toByteArray();
    }

    /** Adds a survey with the same wants, of later rows, from its {@linkplain #toBytes bytes}. */
    public void add(byte[] stored) {
        Survey later = new Survey(wants, Table.of(List.of()));
        try {
            DataInput in = new DataInputStream(new ByteArrayInputStream(stored));
            later.bytes = in.readLong();
            later.heavy = in.readBoolean();
            for (int key = 0; key < keyClasses.length; key++) {
                later.keyClasses[key] = in.readInt();
            }
            for (int count = in.readInt(); count > 0; count--) {
                Entry entry = new Entry(TypeBytes.readName(in));
                entry.required = in.readBoolean();
                entry.loose = in.readBoolean();
                entry.evidence.read(in);
                later.entries.add(entry);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        add(later);
    }

    /** Returns whether a batch's rows are written as they are, whatever their fields. */
    boolean copies(Batch batch) {
        return wants.copiesJson() && batch.file().form().rawFields() == Form.ALL;
    }

    /** Returns the entry of each of a batch's fields, or -1. */
    int[] find(List<FileColumn> fields, Form form) {
        BitSet loose = new BitSet();
        loose.set(0, fields.size(), form.format() != Table.Format.JSONL);
        return find(namesOf(fields), loose);
    }

    /** Returns whether some types depend on the values. */
    private boolean addFields(Batch batch) {
        List<FileColumn> fields = batch.fields();
        if (!fields.equals(lastFields) || (fields.isEmpty() && batch.size() > 0)) {
            BitSet loose = new BitSet();
            BitSet required = new BitSet();
            for (int i = 0; i < fields.size(); i++) {
                loose.set(i, batch.file().form().format() != Table.Format.JSONL);
                required.set(i, fields.get(i).field().required());
            }
            lastPlaces = fields.isEmpty() && batch.size() == 0 ? new int[0] : enter(namesOf(fields), loose, required);
            lastFields.clear();
            lastFields.addAll(fields);
        }
        boolean open = false;
        for (int i = 0; i < fields.size() && wants.depth() != Depth.NAMES; i++) {
            Evidence evidence = entries.get(lastPlaces[i]).evidence;
            Type type = fields.get(i).field().type();
            if (type.isDeclared() && wants.depth() == Depth.TYPES) {
                evidence.declare(type);
            } else if (!type.isDeclared()) {
                Column values = batch.values(batch.withMark(fields.get(i), (byte) '.'));
                if (wants.depth() == Depth.TYPES || values.type().kind() == Type.Kind.UNTYPED) {
                    evidence.add(values, plain);
                }
                open = true;
            }
        }
        return open;
    }

    /** Returns the entry of each of the columns that some rows have, adding those that are new. */
    private int[] enter(List<String> names, BitSet loose, BitSet required) {
        int known = entries.size();
        int[] found = find(names, loose);
        BitSet stillRequired = new BitSet();
        for (int i = 0; i < found.length; i++) {
            if (found[i] < 0) {
                found[i] = entries.size();
                Entry entry = new Entry(names.get(i));
                entry.required = known == 0;
                entry.loose = loose.get(i);
                entries.add(entry);
                places.put(entry.name, found[i]);
            }
            stillRequired.set(found[i], required.get(i));
        }
        if (entries.size() > MAX_COLUMNS) {
            throw new BadInputException("The input has more than " + MAX_COLUMNS
                    + " different columns, which is the limit. Choose some with --select.");
        }
        for (int place = 0; place < entries.size(); place++) {
            entries.get(place).required &= stillRequired.get(place);
        }
        return found;
    }

    private int[] find(List<String> names, BitSet loose) {
        int[] found = new int[names.size()];
        BitSet taken = new BitSet();
        for (int i = 0; i < found.length; i++) {
            found[i] = places.getOrDefault(names.get(i), -1);
            if (found[i] >= 0) {
                taken.set(found[i]);
            }
        }
        Map<String, Integer> free = null;
        for (int i = loose.nextSetBit(0); i >= 0 && taken.cardinality() < entries.size(); i = loose.nextSetBit(i + 1)) {
            if (found[i] < 0) {
                free = free != null ? free : untakenBySpelling(taken);
                Integer place = free.remove(ColumnNames.loosely(names.get(i)));
                found[i] = place == null ? -1 : place;
            }
        }
        return found;
    }

    private Map<String, Integer> untakenBySpelling(BitSet taken) {
        Map<String, Integer> free = new HashMap<>();
        for (int place = taken.nextClearBit(0); place < entries.size(); place = taken.nextClearBit(place + 1)) {
            free.putIfAbsent(ColumnNames.loosely(entries.get(place).name), place);
        }
        free.remove("");
        return free;
    }

    private void weigh(Batch batch) {
        List<FileColumn> weighed = new ArrayList<>(wants.depth() == Depth.NOTHING ? List.of() : batch.fields());
        for (int key = 0; key < keyClasses.length; key++) {
            weighed.add(batch.column(key));
        }
        for (FileColumn column : weighed) {
            Column texts = batch.text(column);
            for (int i = 0; i < texts.size(); i++) {
                bytes += texts.ends()[i] - texts.starts()[i] + CELL_OVERHEAD_BYTES;
            }
        }
        heavy = bytes > wants.lightBytes();
    }

    private static List<String> namesOf(List<FileColumn> fields) {
        List<String> names = new ArrayList<>();
        fields.forEach(field -> names.add(field.field().name()));
        return names;
    }
}
