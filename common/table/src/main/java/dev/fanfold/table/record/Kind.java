package dev.fanfold.table.record;

import dev.fanfold.api.Text;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;

/** The kinds of Java value that a record's component may be. */
enum Kind {
    STRING(String.class),
    TEXT(Text.class),
    CHAR(Character.class),
    BYTES(byte[].class),
    BOOLEAN(Boolean.class),
    BYTE(Byte.class),
    SHORT(Short.class),
    INT(Integer.class),
    LONG(Long.class),
    FLOAT(Float.class),
    DOUBLE(Double.class),
    BIG_INTEGER(BigInteger.class),
    BIG_DECIMAL(BigDecimal.class),
    ENUM(Enum.class),
    UUID(java.util.UUID.class),
    DATE(LocalDate.class),
    TIME(LocalTime.class),
    DATE_TIME(LocalDateTime.class),
    OFFSET_DATE_TIME(OffsetDateTime.class),
    INSTANT(Instant.class),
    LIST(List.class),
    MAP(Map.class),
    RECORD(Record.class),
    /** Can only be read, from JSON, as Jackson binds it. */
    OTHER(Object.class);

    private final Class<?> boxed;

    Kind(Class<?> boxed) {
        this.boxed = boxed;
    }

    static Kind of(Class<?> type) {
        Class<?> wanted = type.isEnum()
                ? Enum.class
                : type.isRecord()
                        ? Record.class
                        : MethodType.methodType(type).wrap().returnType();
        for (Kind kind : values()) {
            if (kind.boxed == wanted && type != Enum.class && type != Record.class) {
                return kind;
            }
        }
        return OTHER;
    }

    boolean isScalar() {
        return this != LIST && this != MAP && this != RECORD && this != OTHER;
    }

    /** Returns whether an empty text is a value, and spaces are part of one. */
    boolean isText() {
        return this == STRING || this == TEXT || this == BYTES || this == CHAR;
    }

    boolean isInteger() {
        return this == BYTE || this == SHORT || this == INT || this == LONG;
    }

    boolean isNumber() {
        return isInteger() || this == FLOAT || this == DOUBLE || this == BIG_INTEGER || this == BIG_DECIMAL;
    }

    boolean isTime() {
        return this == DATE || this == TIME || this == DATE_TIME || this == OFFSET_DATE_TIME || this == INSTANT;
    }
}
