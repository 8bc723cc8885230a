package dev.fanfold.jobs.each;

import dev.fanfold.api.UsageException;
import dev.fanfold.jobs.command.ShellCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A command with its placeholders turned into shell variables. A name or an argument is never part of the code, so no mistake
 * in following the quotes here can make it run.
 */
record Template(String code, List<Placeholder> placeholders, boolean mayCalculate) {
    /** Where bash takes a value for a number or for a variable's name, it runs the commands in any subscript of it. */
    private static final Pattern CALCULATION = Pattern.compile(
            "\\(\\(|\\[|\\$\\{[^}]*[:!]|\\b(let|declare|typeset|local|test|read|unset)\\s|printf\\s+-v");

    private static final Pattern SUBSCRIPT_WITH_COMMAND = Pattern.compile("\\[.*(\\$[({]|`)", Pattern.DOTALL);

    /** A second shell would get the name as code, after the first has put it in. */
    private static final Pattern SECOND_SHELL = Pattern.compile("""
            (^|[\\s/;|&(])
            ( eval \\s [^;|&\\n]*
            | (ba|da|k|z)?sh \\s+ ([-\\w]+\\s+){0,4}? -\\w*c \\s+ ( "([^"\\\\{]|\\\\.|\\{(?!}))*+ | '[^']* )?
            ) \\{}
            """, Pattern.COMMENTS);

    /**
     * Between single quotes, a placeholder counts only if it stands alone. Otherwise it belongs to a program in awk, jq or Python.
     * Without {@code columns}, {@code {1}} is text, as in a pattern.
     */
    static Template of(String command, boolean columns) {
        StringBuilder code = new StringBuilder();
        List<Placeholder> placeholders = new ArrayList<>();
        Matcher match = Placeholder.SYNTAX.matcher(command).useTransparentBounds(true);
        // The quotes and parentheses that are open, innermost last.
        StringBuilder open = new StringBuilder("(");
        for (int at = 0; at < command.length(); ) {
            char inside = open.charAt(open.length() - 1);
            char next = command.charAt(at);
            int quotes = inside == '(' && next == '\'' ? 1 : 0;
            Placeholder found = match.region(at + quotes, command.length()).lookingAt() ? Placeholder.of(match) : null;
            boolean counts = found != null
                    && (columns || found.column() == 0)
                    && (quotes == 0
                            ? inside != '\'' || found.part() == Placeholder.Part.OUT
                            : command.startsWith("'", match.end()));
            if (found != null && counts) {
                if (!placeholders.contains(found)) {
                    placeholders.add(found);
                }
                String variable = ShellCommand.variable(placeholders.indexOf(found));
                code.append(inside == '\'' ? "'" + variable + "'" : variable);
                at = match.end() + quotes;
            } else if (inside != '\'' && next == '\\') {
                code.append(command, at, Math.min(at + 2, command.length()));
                at += 2;
            } else {
                follow(open, next, at > 0 && command.charAt(at - 1) == '$');
                code.append(next);
                at++;
            }
        }
        String plain = match.replaceAll(each ->
                Placeholder.of(each).isFromInput() && placeholders.contains(Placeholder.of(each)) ? "{}" : "$0");
        if (SECOND_SHELL.matcher(plain).find()) {
            throw new UsageException("The command puts {} in the code of another shell, which would run a file's name."
                    + " Pass it as an argument: sh -c 'wc -l \"$1\"' sh {}");
        }
        return new Template(
                code.toString(), placeholders, CALCULATION.matcher(command).find());
    }

    boolean has(Placeholder.Part part) {
        for (Placeholder placeholder : placeholders) {
            if (placeholder.part() == part) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether the command can find its file by itself. */
    boolean namesPath() {
        return has(Placeholder.Part.WHOLE) || has(Placeholder.Part.NO_SUFFIX) || has(Placeholder.Part.DIRECTORY);
    }

    /** Returns whether bash might run a part of this value. */
    boolean mightRun(String value) {
        return mayCalculate && SUBSCRIPT_WITH_COMMAND.matcher(value).find();
    }

    private static void follow(StringBuilder open, char next, boolean afterDollar) {
        char inside = open.charAt(open.length() - 1);
        if (next == (inside == '(' ? ')' : inside)) {
            open.setLength(Math.max(1, open.length() - 1));
        } else if (inside == '(' ? "'\"(".indexOf(next) >= 0 : inside == '"' && next == '(' && afterDollar) {
            open.append(next);
        }
    }
}
