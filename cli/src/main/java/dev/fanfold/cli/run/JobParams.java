package dev.fanfold.cli.run;

import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.cli.command.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The options that belong to one job. Each becomes the param that has its long name. */
final class JobParams {
    static final String FILE_HELP = "A file that every task gets under its name. Repeatable.";

    private final Syntax syntax;
    private final Map<String, Option<?>> options = new LinkedHashMap<>();
    private @Nullable Option<String> files;

    JobParams(Syntax syntax) {
        this.syntax = syntax;
    }

    void flag(String declaration, String description) {
        add(syntax.flag(declaration, description));
    }

    void option(String declaration, String description) {
        add(syntax.option(declaration, description));
    }

    void count(String declaration, String description) {
        add(syntax.option(declaration, Values.count(), description));
    }

    void repeated(String declaration, String description) {
        add(syntax.repeated(declaration, Values.TEXT, description));
    }

    /** Declares {@code --file}, which is no param. */
    void sideFiles() {
        files = syntax.repeated("--file PATH", Values::path, FILE_HELP);
    }

    void examples(String... lines) {
        syntax.examples(lines);
    }

    Map<String, List<String>> values() {
        Map<String, List<String>> params = new LinkedHashMap<>();
        for (Map.Entry<String, Option<?>> option : options.entrySet()) {
            if (option.getValue().isGiven()) {
                List<String> values = new ArrayList<>();
                for (Object value : option.getValue().all()) {
                    values.add(value.toString());
                }
                params.put(option.getKey(), values);
            }
        }
        return params;
    }

    List<String> files() {
        return files == null ? List.of() : files.all();
    }

    private void add(Option<?> option) {
        options.put(option.name().substring("--".length()), option);
    }
}
