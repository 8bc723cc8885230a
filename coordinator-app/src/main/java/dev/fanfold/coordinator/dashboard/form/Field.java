package dev.fanfold.coordinator.dashboard.form;

import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.api.unstable.describe.Option.Trait;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One option of a built-in job, as the form asks for it. */
public record Field(Option<?> option) {
    /** How the value is entered. */
    public enum Control {
        TEXT,
        /** One value of several lines. */
        SCRIPT,
        /** A value on each line. */
        LINES,
        FLAG,
        CHOICE
    }

    public String name() {
        return option.name();
    }

    public String label() {
        return Character.toUpperCase(name().charAt(0)) + name().substring(1).replace('-', ' ');
    }

    public String hint() {
        return option.help()
                + (option.is(Trait.COMMA_SEPARATED) ? " Commas separate several." : "")
                + (control() == Control.LINES ? " One on each line." : "");
    }

    public Control control() {
        if (option.is(Trait.REPEATED)) {
            return option.is(Trait.COMMA_SEPARATED) ? Control.TEXT : Control.LINES;
        }
        return switch (option.kind()) {
            case FLAG -> Control.FLAG;
            case COMMAND -> Control.SCRIPT;
            case CHOICE -> Control.CHOICE;
            case TEXT, NUMBER, PATH, INPUT -> Control.TEXT;
        };
    }

    /** Returns the choices after the default, which is empty if the option has none. */
    public List<String> choices() {
        return Stream.concat(Stream.of(Objects.toString(option.defaultText(), "")), option.choices().stream())
                .distinct()
                .toList();
    }

    boolean isPath() {
        return option.kind() == Option.Kind.PATH || option.kind() == Option.Kind.INPUT;
    }

    /**
     * Returns the parameter's values for what a browser sent, and none for the default. Spaces count but around a path:
     * one may be a pattern or a separator.
     */
    List<String> values(@Nullable String entered) {
        if (entered == null || entered.isEmpty() || entered.equals(option.defaultText())) {
            return List.of();
        }
        if (isPath()) {
            return paths(entered);
        }
        return switch (control()) {
            case TEXT, CHOICE -> List.of(entered);
            case SCRIPT ->
                entered.isBlank()
                        ? List.of()
                        : List.of(String.join("\n", entered.lines().toList()));
            case LINES -> entered.lines().filter(line -> !line.isEmpty()).toList();
            case FLAG -> List.of("true");
        };
    }

    static List<String> paths(String entered) {
        return entered.lines()
                .filter(line -> !line.isBlank())
                .map(String::strip)
                .toList();
    }
}
