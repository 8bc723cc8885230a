package dev.fanfold.table.value;

/**
 * A column of a schema, or a part of a nested type.
 *
 * @param required whether no value is null
 */
public record Field(String name, Type type, boolean required) {
    public static Field optional(String name, Type type) {
        return new Field(name, type, false);
    }
}
