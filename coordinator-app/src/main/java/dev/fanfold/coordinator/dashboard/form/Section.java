package dev.fanfold.coordinator.dashboard.form;

import dev.fanfold.api.unstable.describe.Option;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Fields that the form shows or folds away together. */
public record Section(String title, List<Field> fields) {
    static Section of(String title, Option<?>... options) {
        return new Section(title, Stream.of(options).map(Field::of).toList());
    }

    public List<Field> flags() {
        return fields.stream()
                .filter(field -> field.control() == Field.Control.FLAG)
                .toList();
    }

    public List<Field> valueFields() {
        return fields.stream()
                .filter(field -> field.control() != Field.Control.FLAG)
                .toList();
    }

    /** Returns whether an entry differs from its default or is complained of, so that the form must show it. */
    public boolean isUsed(Map<String, String> entered, Set<String> marked) {
        return fields.stream()
                .anyMatch(field -> marked.contains(field.name())
                        || !field.values(entered.get(field.name())).isEmpty());
    }
}
