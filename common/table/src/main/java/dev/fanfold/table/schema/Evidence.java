package dev.fanfold.table.schema;

import static dev.fanfold.table.schema.PlainValue.BOOLEAN;
import static dev.fanfold.table.schema.PlainValue.DATE;
import static dev.fanfold.table.schema.PlainValue.DECIMAL;
import static dev.fanfold.table.schema.PlainValue.DOUBLE;
import static dev.fanfold.table.schema.PlainValue.INSTANT;
import static dev.fanfold.table.schema.PlainValue.LIST;
import static dev.fanfold.table.schema.PlainValue.LOCAL_TIME;
import static dev.fanfold.table.schema.PlainValue.LONG;
import static dev.fanfold.table.schema.PlainValue.STRING;
import static dev.fanfold.table.schema.PlainValue.STRUCT;

import dev.fanfold.api.Text;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Type;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What some values show of the type of a column, or of a place inside one. More values only ever rule types out, and the
 * first that is left is chosen. So if all values fit the type that a few have shown, that is the type that all show.
 */
final class Evidence {
    /** A column with more fields inside it is taken for free-form JSON. */
    static final int MAX_PARTS = 1000;

    private static final int ANY = (STRING << 1) - 1;
    private static final int MIXED = -1;
    private static final String ELEMENT = "element";

    private final Evidence root;
    private final Map<String, Evidence> fields = new LinkedHashMap<>();
    private @Nullable Evidence element;
    private int parts;
    private int fits = ANY;
    private int wholeDigits;
    private int scale;

    /** The one number of decimals that texts without a type have, 0 while they have none, or {@link #MIXED}. */
    private int untypedScale;

    private boolean onlyJson = true;
    private boolean hasValues;
    private @Nullable Type declared;
    private boolean declaredVaries;

    Evidence() {
        root = this;
    }

    private Evidence(Evidence root) {
        this.root = root;
        root.parts++;
    }

    /** Adds a column's values, or its declared type. */
    void add(Column column, PlainValue plain) {
        if (column.type().isDeclared()) {
            declare(column.type());
            return;
        }
        boolean untyped = column.type().kind() == Type.Kind.UNTYPED;
        byte[] kinds = column.kinds();
        Text value = new Text();
        for (int i = 0; i < column.size() && !(untyped && (fits & ~STRING) == 0 && !onlyJson && hasValues); i++) {
            if (kinds[i] == Column.NESTED) {
                NestedEvidence.add(column.get(i, value), this, plain);
            } else if (kinds[i] > Column.NULL && !untyped) {
                addScalar(column.get(i, value), kinds[i], plain);
            } else if (kinds[i] > Column.NULL && !plain.isNull(column.get(i, value))) {
                onlyJson = false;
                if (narrow(plain.readUntyped(value, fits), plain)) {
                    mergeUntypedScale(plain.scale);
                }
            }
        }
    }

    void addScalar(Text value, byte kind, PlainValue plain) {
        narrow(plain.readScalar(value, kind, fits), plain);
    }

    /** Adds a value that only some types fit. */
    void addValue(int types) {
        hasValues = true;
        fits &= types;
    }

    /** Returns the evidence for a field of the objects here, or null once the column has too many. */
    @Nullable
    Evidence field(String name) {
        Evidence field = fields.get(name);
        if (field == null && root.parts <= MAX_PARTS) {
            field = new Evidence(root);
            fields.put(name, field);
        }
        return field;
    }

    Evidence element() {
        if (element == null) {
            element = new Evidence(root);
        }
        return element;
    }

    /** Returns whether {@link #type} is one that the values have shown, and not one that files have declared. */
    boolean isGuessed() {
        return declared == null || declaredVaries || hasValues;
    }

    /** Returns whether no value so far has ruled out any type. */
    boolean isOpen() {
        return fits == ANY;
    }

    Type type() {
        if (declared != null && !isGuessed()) {
            return declared;
        }
        int left = isOpen() ? STRING : fits;
        boolean oneScale = untypedScale == 0 || untypedScale == scale;
        left &= oneScale && wholeDigits + scale <= PlainValue.MAX_DECIMAL_DIGITS ? ANY : ~DECIMAL;
        left &= fields.isEmpty() ? ~STRUCT : ANY;
        left &= parts > MAX_PARTS ? ~(STRUCT | LIST) : ANY;
        return switch (Integer.lowestOneBit(left)) {
            case BOOLEAN -> Type.BOOLEAN;
            case LONG -> Type.LONG;
            case DOUBLE -> Type.DOUBLE;
            case DECIMAL ->
                Type.decimal(
                        wholeDigits + scale <= Type.COMPACT_DIGITS
                                ? Type.COMPACT_DIGITS
                                : PlainValue.MAX_DECIMAL_DIGITS,
                        scale);
            case DATE -> Type.DATE;
            case LOCAL_TIME -> Type.timestamp(PlainValue.TIME_SCALE, false);
            case INSTANT -> Type.timestamp(PlainValue.TIME_SCALE, true);
            case STRUCT -> struct();
            case LIST ->
                Type.nested(
                        Type.Kind.LIST,
                        List.of(Field.optional(ELEMENT, element == null ? Type.STRING : element.type())));
            case STRING -> Type.STRING;
            default -> onlyJson ? Type.JSON : Type.STRING;
        };
    }

    void merge(Evidence other) {
        fits &= other.fits;
        wholeDigits = Math.max(wholeDigits, other.wholeDigits);
        scale = Math.max(scale, other.scale);
        mergeUntypedScale(other.untypedScale);
        onlyJson &= other.onlyJson;
        hasValues |= other.hasValues;
        declaredVaries |= other.declaredVaries;
        if (other.declared != null) {
            noteDeclared(other.declared);
        }
        other.fields.forEach((name, theirs) -> {
            Evidence field = field(name);
            if (field != null) {
                field.merge(theirs);
            }
        });
        if (other.element != null) {
            element().merge(other.element);
        }
    }

    void declare(Type type) {
        if (!noteDeclared(type)) {
            return;
        }
        onlyJson &= type.valueKind() == Column.NESTED;
        fits &= switch (type.kind()) {
            case BOOLEAN -> BOOLEAN;
            case INT, UINT -> {
                boolean wide = type.size() > Integer.SIZE;
                wholeDigits = Math.max(wholeDigits, wide ? 20 : 10);
                yield (wide && type.kind() == Type.Kind.UINT ? 0 : LONG) | (wide ? 0 : DOUBLE) | DECIMAL;
            }
            case FLOAT, DOUBLE -> DOUBLE;
            case DECIMAL -> {
                wholeDigits = Math.max(wholeDigits, type.size() - type.scale());
                scale = Math.max(scale, type.scale());
                yield DECIMAL;
            }
            case DATE -> DATE;
            case TIMESTAMP -> type.scale() > PlainValue.TIME_SCALE ? 0 : type.utc() ? INSTANT : LOCAL_TIME;
            case STRUCT -> {
                for (Field child : type.children()) {
                    Evidence field = field(child.name());
                    if (field != null) {
                        field.declare(child.type());
                    }
                }
                yield STRUCT;
            }
            case LIST -> {
                element().declare(type.children().get(0).type());
                yield LIST;
            }
            default -> 0;
        };
    }

    void write(DataOutput out) throws IOException {
        for (int number : new int[] {fits, wholeDigits, scale, untypedScale, fields.size()}) {
            out.writeInt(number);
        }
        for (boolean flag : new boolean[] {onlyJson, hasValues, declaredVaries, declared != null, element != null}) {
            out.writeBoolean(flag);
        }
        if (declared != null) {
            TypeBytes.write(declared, out);
        }
        if (element != null) {
            element.write(out);
        }
        for (Map.Entry<String, Evidence> field : fields.entrySet()) {
            TypeBytes.writeName(field.getKey(), out);
            field.getValue().write(out);
        }
    }

    /** Fills new evidence with what {@link #write} wrote. */
    void read(DataInput in) throws IOException {
        fits = in.readInt();
        wholeDigits = in.readInt();
        scale = in.readInt();
        untypedScale = in.readInt();
        int fieldCount = in.readInt();
        onlyJson = in.readBoolean();
        hasValues = in.readBoolean();
        declaredVaries = in.readBoolean();
        boolean isDeclared = in.readBoolean();
        boolean hasElement = in.readBoolean();
        declared = isDeclared ? TypeBytes.read(in) : null;
        if (hasElement) {
            element().read(in);
        }
        for (int i = 0; i < fieldCount; i++) {
            Evidence field = new Evidence(root);
            fields.put(TypeBytes.readName(in), field);
            field.read(in);
        }
    }

    /** Returns whether a type says anything new. That of a column of nulls gives way to any other. */
    private boolean noteDeclared(Type type) {
        boolean isNew = !type.equals(declared) && !type.isAlwaysNull();
        if (declared == null || declared.isAlwaysNull()) {
            declared = type;
        } else {
            declaredVaries |= isNew;
        }
        return isNew;
    }

    /** Returns whether the value is a decimal. */
    private boolean narrow(int types, PlainValue plain) {
        addValue(types);
        if ((types & DECIMAL) != 0) {
            wholeDigits = Math.max(wholeDigits, plain.wholeDigits);
            scale = Math.max(scale, plain.scale);
        }
        return (types & DECIMAL) != 0;
    }

    private void mergeUntypedScale(int other) {
        untypedScale = other == 0 || other == untypedScale ? untypedScale : untypedScale == 0 ? other : MIXED;
    }

    private Type struct() {
        List<Field> children = new ArrayList<>();
        fields.forEach((name, field) -> children.add(Field.optional(name, field.type())));
        return Type.nested(Type.Kind.STRUCT, children);
    }
}
