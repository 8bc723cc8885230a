package dev.fanfold.table.parquet;

import dev.fanfold.table.value.Type;

/** The values of {@link Type#annotation}. */
final class Annotations {
    static final String ENUM = "ENUM";
    static final String BSON = "BSON";
    static final String FLOAT16 = "FLOAT16";
    static final String INTERVAL = "INTERVAL";
    static final String INT96 = "INT96";
    static final String NULL = Type.ALWAYS_NULL;
    static final String VARIANT = "VARIANT";

    /** A timestamp with only a converted type, which DuckDB shows without a zone. */
    static final String CONVERTED = "CONVERTED";

    /** The reference system follows. */
    static final String GEOMETRY = "GEOMETRY:";

    /** The algorithm for edges, a colon and the reference system follow. */
    static final String GEOGRAPHY = "GEOGRAPHY:";

    private Annotations() {}

    static Type on(Type type, String annotation) {
        return new Type(type.kind(), type.size(), type.scale(), type.utc(), type.children(), annotation);
    }
}
