package dev.fanfold.coordinator.dashboard.form;

import dev.fanfold.api.unstable.describe.Option;
import java.util.List;
import java.util.Map;

/** Fields that the form shows or folds away together. */
public record Section(String title, List<Field> fields) {
    static Section of(String title, List<Option<?>> options) {
        return new Section(title, options.stream().map(Field::new).toList());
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

    /** Returns whether an entry differs from its default, so that a refused form must show it. */
    public boolean isUsed(Map<String, String> entered) {
        return fields.stream()
                .anyMatch(field -> !field.values(entered.get(field.name())).isEmpty());
    }
}
