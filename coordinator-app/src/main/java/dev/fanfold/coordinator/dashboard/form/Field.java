package dev.fanfold.coordinator.dashboard.form;

import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.api.unstable.describe.Option.Trait;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** One option, as the form asks for it. What a browser sends for it is its entry, and what the job gets are its values. */
public record Field(Option<?> option, String label, Control control) {
    /** How the value is entered. */
    public enum Control {
        TEXT,
        /** One value of several lines. */
        SCRIPT,
        /** A value on each line. */
        LINES,
        FLAG,
        CHOICE,
        /** One upload, whose value is a {@link FormFile}. */
        FILE,
        FILES
    }

    static Field of(Option<?> option) {
        return of(option, StringUtils.capitalize(option.name().replace('-', ' ')));
    }

    static Field of(Option<?> option, String label) {
        if (option.is(Trait.REPEATED)) {
            return new Field(option, label, option.is(Trait.COMMA_SEPARATED) ? Control.TEXT : Control.LINES);
        }
        return new Field(
                option,
                label,
                switch (option.kind()) {
                    case FLAG -> Control.FLAG;
                    case COMMAND -> Control.SCRIPT;
                    case CHOICE -> Control.CHOICE;
                    case TEXT, NUMBER, PATH, INPUT -> Control.TEXT;
                });
    }

    public String name() {
        return option.name();
    }

    /** Returns the choices after the default, which is empty if the option has none. */
    public List<String> choices() {
        return Stream.concat(Stream.of(Objects.toString(option.defaultText(), "")), option.choices().stream())
                .distinct()
                .toList();
    }

    public boolean isUpload() {
        return control == Control.FILE || control == Control.FILES;
    }

    /** Returns the uploads in an entry. */
    public List<FormFile> files(@Nullable String entered) {
        return values(entered).stream().map(FormFile::parse).toList();
    }

    String help() {
        return option.help().replace(" Repeatable.", "")
                + (option.is(Trait.COMMA_SEPARATED) ? " Commas separate several." : "")
                + (option.declaration().endsWith("K=V") ? " Write NAME=VALUE." : "")
                + (control == Control.LINES ? " One on each line." : "");
    }

    boolean isPath() {
        return option.kind() == Option.Kind.PATH || option.kind() == Option.Kind.INPUT;
    }

    /**
     * Returns the values of an entry, and none for the default. Spaces count but around a path: one may be a pattern or
     * a separator.
     */
    List<String> values(@Nullable String entered) {
        if (entered == null || entered.isEmpty() || entered.equals(option.defaultText())) {
            return List.of();
        }
        if (isPath()) {
            return entered.lines()
                    .filter(line -> !line.isBlank())
                    .map(String::strip)
                    .toList();
        }
        return switch (control) {
            case TEXT, CHOICE -> List.of(entered);
            case SCRIPT ->
                entered.isBlank()
                        ? List.of()
                        : List.of(String.join("\n", entered.lines().toList()));
            case LINES, FILE, FILES ->
                entered.lines().filter(line -> !line.isEmpty()).toList();
            case FLAG -> List.of("true");
        };
    }

    /** Returns the entry that comes nearest to some values. */
    String entry(List<String> values) {
        return switch (control) {
            case TEXT -> String.join(",", values).replaceAll("[\r\n]", "");
            case SCRIPT, LINES, FILE, FILES -> String.join("\n", values);
            case FLAG -> Boolean.parseBoolean(String.join("", values)) ? "on" : "";
            case CHOICE ->
                choices().stream()
                        .filter(choice -> letters(choice).equalsIgnoreCase(letters(String.join("", values))))
                        .findFirst()
                        .orElse("");
        };
    }

    private static String letters(String choice) {
        return choice.strip().replace("-", "");
    }
}
