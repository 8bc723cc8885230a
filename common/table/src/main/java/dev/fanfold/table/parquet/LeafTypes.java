package dev.fanfold.table.parquet;

import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;

import dev.fanfold.table.value.IsoTime;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.Type;
import dev.fanfold.table.value.Type.Kind;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.GeographyType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;

/** Gives a stored leaf its type: by its logical type, else by the older converted type, else by how it is stored. */
final class LeafTypes {
    static final int UUID_BYTES = 16;
    static final int INTERVAL_BYTES = 12;

    private final SchemaElement element;
    private final Type stored;

    private LeafTypes(SchemaElement element, int int96Scale) {
        this.element = element;
        stored = switch (element.type) {
            case BOOLEAN -> Type.BOOLEAN;
            case INT32 -> Type.integer(Integer.SIZE, true);
            case INT64 -> Type.LONG;
            case INT96 -> Annotations.on(Type.timestamp(int96Scale, false), Annotations.INT96);
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case BYTE_ARRAY -> Type.of(Kind.BINARY);
            case FIXED_LEN_BYTE_ARRAY ->
                when(
                        element.type_length > 0 && element.type_length <= Limits.PAGE_BYTES,
                        new Type(Kind.BINARY, element.type_length, 0, false, List.of(), ""));
        };
    }

    static Type read(SchemaElement element, int int96Scale) {
        LeafTypes types = new LeafTypes(element, int96Scale);
        // A logical type that is newer than the library is not set.
        return element.logicalType != null && element.logicalType.isSet()
                ? types.logical(element.logicalType)
                : element.converted_type != null ? types.converted() : types.stored;
    }

    private Type logical(LogicalType type) {
        return switch (type.getSetField()) {
            case STRING -> bytes(Type.STRING, "");
            case ENUM -> bytes(Type.STRING, Annotations.ENUM);
            case JSON -> bytes(Type.JSON, "");
            case BSON -> bytes(stored, Annotations.BSON);
            case DECIMAL -> decimal(type.getDECIMAL().precision, type.getDECIMAL().scale);
            case DATE -> when(element.type == INT32, Type.DATE);
            case TIME -> time(scale(type.getTIME().unit), type.getTIME().isAdjustedToUTC);
            case TIMESTAMP -> timestamp(scale(type.getTIMESTAMP().unit), type.getTIMESTAMP().isAdjustedToUTC);
            case INTEGER -> integer(type.getINTEGER().bitWidth, type.getINTEGER().isSigned);
            case UUID -> fixed(UUID_BYTES, Type.of(Kind.UUID), "");
            case FLOAT16 -> fixed(Short.BYTES, Type.FLOAT, Annotations.FLOAT16);
            case UNKNOWN -> stored.annotation().isEmpty() ? Annotations.on(stored, Annotations.NULL) : stored;
            case GEOMETRY -> bytes(stored, Annotations.GEOMETRY + Objects.toString(type.getGEOMETRY().crs, ""));
            case GEOGRAPHY -> {
                GeographyType geography = type.getGEOGRAPHY();
                String edges = Objects.toString(geography.algorithm, "");
                yield bytes(stored, Annotations.GEOGRAPHY + edges + ":" + Objects.toString(geography.crs, ""));
            }
            case LIST, MAP, VARIANT -> when(false, stored);
        };
    }

    private Type converted() {
        return switch (element.converted_type) {
            case UTF8 -> bytes(Type.STRING, "");
            case ENUM -> bytes(Type.STRING, Annotations.ENUM);
            case JSON -> bytes(Type.JSON, "");
            case BSON -> bytes(stored, Annotations.BSON);
            case DECIMAL -> decimal(element.precision, element.scale);
            case DATE -> when(element.type == INT32, Type.DATE);
            case TIME_MILLIS -> Annotations.on(time(3, true), Annotations.CONVERTED);
            case TIME_MICROS -> Annotations.on(time(6, true), Annotations.CONVERTED);
            case TIMESTAMP_MILLIS -> Annotations.on(timestamp(3, true), Annotations.CONVERTED);
            case TIMESTAMP_MICROS -> Annotations.on(timestamp(6, true), Annotations.CONVERTED);
            case INT_8 -> integer(Byte.SIZE, true);
            case INT_16 -> integer(Short.SIZE, true);
            case INT_32 -> integer(Integer.SIZE, true);
            case INT_64 -> integer(Long.SIZE, true);
            case UINT_8 -> integer(Byte.SIZE, false);
            case UINT_16 -> integer(Short.SIZE, false);
            case UINT_32 -> integer(Integer.SIZE, false);
            case UINT_64 -> integer(Long.SIZE, false);
            case INTERVAL -> fixed(INTERVAL_BYTES, Type.STRING, Annotations.INTERVAL);
            case LIST, MAP, MAP_KEY_VALUE -> when(false, stored);
        };
    }

    private Type bytes(Type type, String annotation) {
        return when(element.type == BYTE_ARRAY, Annotations.on(type, annotation));
    }

    private Type fixed(int length, Type type, String annotation) {
        boolean fits = element.type == FIXED_LEN_BYTE_ARRAY && element.type_length == length;
        return when(fits, Annotations.on(type, annotation));
    }

    private Type integer(int bits, boolean signed) {
        boolean usual = bits >= Byte.SIZE && Integer.bitCount(bits) == 1;
        return when(usual && element.type == (bits == Long.SIZE ? INT64 : INT32), Type.integer(bits, signed));
    }

    private Type decimal(int precision, int scale) {
        if (precision > Limits.DECIMAL_DIGITS) {
            throw new Refusal("the column " + Messages.quote(element.name) + " has decimals of " + precision
                    + " digits, and the limit is " + Limits.DECIMAL_DIGITS + ".");
        }
        boolean storable = stored.kind() == Kind.INT || stored.kind() == Kind.BINARY;
        return when(storable && precision > 0 && scale >= 0 && scale <= precision, Type.decimal(precision, scale));
    }

    private Type time(int scale, boolean utc) {
        return when(element.type == (scale == 3 ? INT32 : INT64), new Type(Kind.TIME, 0, scale, utc, List.of(), ""));
    }

    private Type timestamp(int scale, boolean utc) {
        return when(element.type == INT64, Type.timestamp(scale, utc));
    }

    private int scale(TimeUnit unit) {
        if (!unit.isSet()) {
            throw new Refusal("the column " + Messages.quote(element.name) + " counts time in an unknown unit.");
        }
        return unit.isSetMILLIS() ? 3 : unit.isSetMICROS() ? 6 : IsoTime.NANO_DIGITS;
    }

    private Type when(boolean valid, Type type) {
        if (!valid) {
            throw Refusal.damaged("the type of the column " + Messages.quote(element.name) + " is impossible");
        }
        return type;
    }
}
