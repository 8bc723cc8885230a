package dev.fanfold.coordinator.dashboard.form;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One option of a built-in job.
 *
 * @param name the parameter as which the job reads it
 */
public record Field(String name, String label, Kind kind, String hint, List<String> choices) {
    /** How the value is entered. */
    public enum Kind {
        TEXT,
        /** One value of several lines. */
        SCRIPT,
        /** A value on each line. */
        LINES,
        FLAG,
        CHOICE
    }

    static Field text(String name, String label, String hint) {
        return new Field(name, label, Kind.TEXT, hint, List.of());
    }

    static Field script(String name, String label, String hint) {
        return new Field(name, label, Kind.SCRIPT, hint, List.of());
    }

    static Field lines(String name, String label, String hint) {
        return new Field(name, label, Kind.LINES, hint, List.of());
    }

    static Field flag(String name, String label) {
        return new Field(name, label, Kind.FLAG, "", List.of());
    }

    static Field choice(String name, String label, String... choices) {
        return new Field(name, label, Kind.CHOICE, "", List.of(choices));
    }

    /** Returns the parameter's values for what a browser sent. Spaces count: one may be a pattern or a separator. */
    List<String> values(@Nullable String entered) {
        if (entered == null || entered.isEmpty()) {
            return List.of();
        }
        return switch (kind) {
            case TEXT, CHOICE -> List.of(entered);
            case SCRIPT ->
                entered.isBlank()
                        ? List.of()
                        : List.of(String.join("\n", entered.lines().toList()));
            case LINES -> entered.lines().filter(line -> !line.isEmpty()).toList();
            case FLAG -> List.of("true");
        };
    }
}
