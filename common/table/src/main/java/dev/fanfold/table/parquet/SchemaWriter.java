package dev.fanfold.table.parquet;

import static org.apache.parquet.format.FieldRepetitionType.OPTIONAL;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;
import static org.apache.parquet.format.Type.BOOLEAN;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.DOUBLE;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.FLOAT;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;
import static org.apache.parquet.format.Type.INT96;

import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Type;
import dev.fanfold.table.value.Type.Kind;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.BsonType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.EdgeInterpolationAlgorithm;
import org.apache.parquet.format.EnumType;
import org.apache.parquet.format.Float16Type;
import org.apache.parquet.format.GeographyType;
import org.apache.parquet.format.GeometryType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.UUIDType;
import org.apache.parquet.format.VariantType;
import org.jspecify.annotations.Nullable;

/** Spells fields as a footer's schema, each with its logical type and, for older readers, its converted type. */
final class SchemaWriter {
    private static final int INT32_DIGITS = 9;

    final List<SchemaElement> elements = new ArrayList<>();

    /** The names from the top to each leaf. */
    final List<List<String>> paths = new ArrayList<>();

    /** The places of the INT96 leaves that hold microseconds. */
    final Set<String> int96Micros = new LinkedHashSet<>();

    private final List<String> path = new ArrayList<>();

    SchemaWriter(List<Field> fields) {
        elements.add(new SchemaElement("schema").setRepetition_type(REQUIRED).setNum_children(fields.size()));
        for (Field field : fields) {
            add(field.name(), field.type(), field.required());
        }
    }

    private void add(String name, Type type, boolean required) {
        SchemaElement element = new SchemaElement(name).setRepetition_type(required ? REQUIRED : OPTIONAL);
        elements.add(element);
        path.add(name);
        List<Field> children = type.children();
        if (children.isEmpty()) {
            leaf(element, type);
            paths.add(List.copyOf(path));
        } else if (type.kind() == Kind.STRUCT) {
            element.setNum_children(children.size());
            if (type.annotation().equals(Annotations.VARIANT)) {
                element.setLogicalType(LogicalType.VARIANT(new VariantType().setSpecification_version((byte) 1)));
            }
            for (Field child : children) {
                add(child.name(), child.type(), child.required());
            }
        } else {
            entries(element, type.kind() == Kind.MAP, children);
        }
        path.remove(path.size() - 1);
    }

    private void entries(SchemaElement element, boolean map, List<Field> children) {
        element.setNum_children(1)
                .setConverted_type(map ? ConvertedType.MAP : ConvertedType.LIST)
                .setLogicalType(map ? LogicalType.MAP(new MapType()) : LogicalType.LIST(new ListType()));
        String name = map ? "key_value" : "list";
        elements.add(new SchemaElement(name).setRepetition_type(REPEATED).setNum_children(children.size()));
        path.add(name);
        if (map) {
            add("key", children.get(0).type(), true);
        }
        Field last = children.get(children.size() - 1);
        add(map ? "value" : "element", last.type(), last.required());
        path.remove(path.size() - 1);
    }

    private void leaf(SchemaElement element, Type type) {
        switch (type.kind()) {
            case BOOLEAN -> element.setType(BOOLEAN);
            case INT, UINT -> integer(element, type);
            case FLOAT -> element.setType(FLOAT);
            case DOUBLE -> element.setType(DOUBLE);
            case DECIMAL -> decimal(element, type);
            case DATE -> mean(element.setType(INT32), LogicalType.DATE(new DateType()), ConvertedType.DATE);
            case TIME, TIMESTAMP -> time(element, type);
            case UNTYPED, DYNAMIC, STRING ->
                mean(element.setType(BYTE_ARRAY), LogicalType.STRING(new StringType()), ConvertedType.UTF8);
            case UUID -> mean(fixed(element, LeafTypes.UUID_BYTES), LogicalType.UUID(new UUIDType()), null);
            case BINARY -> {
                element.setType(BYTE_ARRAY);
                if (type.size() > 0) {
                    fixed(element, type.size());
                }
            }
            // Parquet has no struct without fields.
            case JSON, STRUCT, LIST, MAP ->
                mean(element.setType(BYTE_ARRAY), LogicalType.JSON(new JsonType()), ConvertedType.JSON);
        }
        annotate(element, type);
    }

    private void annotate(SchemaElement element, Type type) {
        switch (type.annotation()) {
            case Annotations.ENUM -> mean(element, LogicalType.ENUM(new EnumType()), ConvertedType.ENUM);
            case Annotations.BSON -> mean(element, LogicalType.BSON(new BsonType()), ConvertedType.BSON);
            case Annotations.NULL -> mean(element, LogicalType.UNKNOWN(new NullType()), null);
            case Annotations.FLOAT16 -> mean(fixed(element, Short.BYTES), LogicalType.FLOAT16(new Float16Type()), null);
            case Annotations.INTERVAL -> mean(fixed(element, LeafTypes.INTERVAL_BYTES), null, ConvertedType.INTERVAL);
            case Annotations.CONVERTED -> element.unsetLogicalType();
            case Annotations.INT96 -> {
                mean(element.setType(INT96), null, null);
                if (type.scale() == Footer.MICRO_DIGITS) {
                    int96Micros.add(Integer.toString(paths.size()));
                }
            }
            default -> shape(element, type.annotation());
        }
    }

    private static void shape(SchemaElement element, String annotation) {
        if (annotation.startsWith(Annotations.GEOMETRY)) {
            String system = annotation.substring(Annotations.GEOMETRY.length());
            mean(element, LogicalType.GEOMETRY(new GeometryType().setCrs(system.isEmpty() ? null : system)), null);
        } else if (annotation.startsWith(Annotations.GEOGRAPHY)) {
            String[] parts = annotation.split(":", 3);
            GeographyType geography = new GeographyType()
                    .setAlgorithm(parts[1].isEmpty() ? null : EdgeInterpolationAlgorithm.valueOf(parts[1]))
                    .setCrs(parts[2].isEmpty() ? null : parts[2]);
            mean(element, LogicalType.GEOGRAPHY(geography), null);
        }
    }

    private static void integer(SchemaElement element, Type type) {
        boolean signed = type.kind() == Kind.INT;
        element.setType(type.size() == Long.SIZE ? INT64 : INT32);
        if (!signed || type.size() < Integer.SIZE) {
            ConvertedType converted = ConvertedType.valueOf(type.kind().name() + "_" + type.size());
            mean(element, LogicalType.INTEGER(new IntType((byte) type.size(), signed)), converted);
        }
    }

    private static void decimal(SchemaElement element, Type type) {
        if (type.isFixed()) {
            element.setType(type.size() <= INT32_DIGITS ? INT32 : INT64);
        } else {
            fixed(element, BigInteger.TEN.pow(type.size()).bitLength() / Byte.SIZE + 1);
        }
        element.setPrecision(type.size()).setScale(type.scale());
        mean(element, LogicalType.DECIMAL(new DecimalType(type.scale(), type.size())), ConvertedType.DECIMAL);
    }

    private static void time(SchemaElement element, Type type) {
        TimeUnit unit = switch (type.scale()) {
            case 3 -> TimeUnit.MILLIS(new MilliSeconds());
            case 6 -> TimeUnit.MICROS(new MicroSeconds());
            case 9 -> TimeUnit.NANOS(new NanoSeconds());
            default -> throw new IllegalArgumentException("No time has " + type.scale() + " decimals.");
        };
        boolean clock = type.kind() == Kind.TIME;
        mean(
                element.setType(clock && unit.isSetMILLIS() ? INT32 : INT64),
                clock
                        ? LogicalType.TIME(new TimeType(type.utc(), unit))
                        : LogicalType.TIMESTAMP(new TimestampType(type.utc(), unit)),
                unit.isSetNANOS() ? null : ConvertedType.valueOf(type.kind().name() + "_" + unit.getSetField()));
    }

    private static SchemaElement fixed(SchemaElement element, int length) {
        return element.setType(FIXED_LEN_BYTE_ARRAY).setType_length(length);
    }

    private static void mean(SchemaElement element, @Nullable LogicalType logical, @Nullable ConvertedType converted) {
        element.setLogicalType(logical).setConverted_type(converted);
    }
}
