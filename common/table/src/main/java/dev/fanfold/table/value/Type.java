package dev.fanfold.table.value;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a column's values are.
 *
 * @param size the bits of an integer, the precision of a decimal, or the length of binary values if it is fixed
 * @param scale the digits after the point, of a decimal or of a time's seconds (3, 6 or 9)
 * @param utc whether a time is an instant, and not a reading of some clock
 * @param children a struct's fields, a list's element, or a map's key and value
 * @param annotation what Parquet needs to write the column as it was read, beyond the rest; no other code reads it
 */
public record Type(Kind kind, int size, int scale, boolean utc, List<Field> children, String annotation) {
    /** The most digits of a decimal that is held in a long. */
    public static final int COMPACT_DIGITS = 18;

    public static final String ALWAYS_NULL = "NULL";

    public static final Type UNTYPED = of(Kind.UNTYPED);
    public static final Type DYNAMIC = of(Kind.DYNAMIC);
    public static final Type BOOLEAN = of(Kind.BOOLEAN);
    public static final Type LONG = integer(Long.SIZE, true);
    public static final Type FLOAT = of(Kind.FLOAT);
    public static final Type DOUBLE = of(Kind.DOUBLE);
    public static final Type DATE = of(Kind.DATE);
    public static final Type STRING = of(Kind.STRING);
    public static final Type JSON = of(Kind.JSON);

    /** Each says how a {@link Column} holds its values. */
    public enum Kind {
        /** Text that may stand for anything, as in CSV. */
        UNTYPED,
        /** Text whose {@linkplain Column#kinds kind} differs from value to value, as in JSON Lines. */
        DYNAMIC,
        /** A long, 0 or 1. */
        BOOLEAN,
        INT,
        /** A long, read without a sign. */
        UINT,
        /** A long with the raw bits of the float. */
        FLOAT,
        /** A long with the raw bits of the double. */
        DOUBLE,
        /** A long with the unscaled value or, past {@link #COMPACT_DIGITS}, plain text. */
        DECIMAL,
        /** A long that counts days from 1970. */
        DATE,
        /** A long that counts from midnight. */
        TIME,
        /** A long that counts from 1970. */
        TIMESTAMP,
        STRING,
        /** Text in the usual form of 36 characters. */
        UUID,
        /** Any bytes. */
        BINARY,
        /** The JSON text of any value. */
        JSON,
        /** The text of a JSON object. Inside it, each scalar is its {@linkplain Scalars text}. */
        STRUCT,
        /** The text of a JSON array. */
        LIST,
        /** The text of a JSON object, whose names are the keys' texts. */
        MAP
    }

    public Type {
        children = List.copyOf(children);
    }

    public static Type of(Kind kind) {
        return new Type(kind, 0, 0, false, List.of(), "");
    }

    public static Type integer(int bits, boolean signed) {
        return new Type(signed ? Kind.INT : Kind.UINT, bits, 0, false, List.of(), "");
    }

    public static Type decimal(int precision, int scale) {
        return new Type(Kind.DECIMAL, precision, scale, false, List.of(), "");
    }

    public static Type timestamp(int scale, boolean utc) {
        return new Type(Kind.TIMESTAMP, 0, scale, utc, List.of(), "");
    }

    public static Type nested(Kind kind, List<Field> children) {
        return new Type(kind, 0, 0, false, children, "");
    }

    /** Returns whether the values are held as longs, and not as bytes. */
    public boolean isFixed() {
        return switch (kind) {
            case BOOLEAN, INT, UINT, FLOAT, DOUBLE, DATE, TIME, TIMESTAMP -> true;
            case DECIMAL -> size <= COMPACT_DIGITS;
            default -> false;
        };
    }

    /** Returns whether a file has declared this type, so that nothing need be guessed from the values. */
    public boolean isDeclared() {
        return kind != Kind.UNTYPED && kind != Kind.DYNAMIC;
    }

    /** Returns whether this is the type that Parquet gives a column of which nothing is known. */
    public boolean isAlwaysNull() {
        return annotation.equals(ALWAYS_NULL);
    }

    public boolean isInstantOrDate() {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP;
    }

    /** Returns the {@linkplain Column#kinds kind} of each value that is not null. */
    public byte valueKind() {
        return switch (kind) {
            case BOOLEAN -> Column.BOOLEAN;
            case INT, UINT, FLOAT, DOUBLE, DECIMAL -> Column.NUMBER;
            case JSON, STRUCT, LIST, MAP -> Column.NESTED;
            default -> Column.TEXT;
        };
    }

    // A record's own methods take tens of milliseconds to link, and every table job compares types.
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Type type
                        && kind == type.kind
                        && size == type.size
                        && scale == type.scale
                        && utc == type.utc
                        && annotation.equals(type.annotation)
                        && children.equals(type.children));
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, size, scale, children);
    }
}
