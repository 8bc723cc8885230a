package dev.fanfold.cli.run;

import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.api.unstable.describe.Option.Kind;
import dev.fanfold.api.unstable.describe.Option.Trait;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.runtime.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Offers a built-in job's options on the command line, and collects them as the parameters that the job checks. */
final class DescribedOptions {
    private final Shell shell;
    private final Syntax syntax;

    /** Each list fills as the arguments are parsed. */
    private final Map<Option<?>, List<?>> typed = new LinkedHashMap<>();

    DescribedOptions(Shell shell, Syntax syntax) {
        this.shell = shell;
        this.syntax = syntax;
    }

    void declare(List<Option<?>> options) {
        for (Option<?> option : options) {
            String help = option.help().replace("%", "%%");
            typed.put(
                    option,
                    option.kind() == Kind.FLAG
                            ? syntax.flag(option.declaration(), help).all()
                            : syntax.repeated(option.declaration(), Values.TEXT, help)
                                    .all());
        }
    }

    /** Returns the parameters. One that stands as the first operand is taken out of {@code operands}. */
    Map<String, List<String>> params(String job, List<String> operands) {
        Map<String, List<String>> params = new LinkedHashMap<>();
        for (Map.Entry<Option<?>, List<?>> entry : typed.entrySet()) {
            Option<?> option = entry.getKey();
            List<String> values = new ArrayList<>();
            for (Object value : entry.getValue()) {
                values.add(option.is(Trait.VARIABLE) ? assignment(option, value.toString()) : value.toString());
            }
            if (values.isEmpty() && option.is(Trait.FIRST_OPERAND)) {
                if (operands.size() < 2) {
                    String label =
                            option.declaration().substring(option.declaration().lastIndexOf(' ') + 1);
                    throw syntax.refuse(job + " needs a " + label.toLowerCase(Locale.ROOT) + " and an input, as in '"
                            + job + " " + label + " INPUT'.");
                }
                values.add(operands.remove(0));
            }
            if (!values.isEmpty()) {
                params.put(option.name(), values);
            }
        }
        return params;
    }

    /** A name alone takes this process's value, which so appears on no command line. */
    private String assignment(Option<?> option, String variable) {
        String value = shell.environment().get(variable);
        if (value == null && !variable.contains("=")) {
            throw syntax.refuse(option + " " + variable
                    + " names no variable that is exported here. Export it, or write " + option + " NAME=VALUE.");
        }
        return value == null ? variable : variable + "=" + value;
    }
}
