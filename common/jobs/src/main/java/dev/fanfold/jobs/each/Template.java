package dev.fanfold.jobs.each;

import dev.fanfold.api.UsageException;
import dev.fanfold.jobs.command.ShellCommand;
import java.util.regex.Pattern;

/**
 * A command with its placeholders turned into shell variables. A file's name is never part of the code, so no mistake
 * in following the quotes here can make it run.
 */
record Template(String code, boolean namesFile, boolean namesOut) {
    private static final String FILE = "{}";
    private static final String OUT = "{out}";

    /** A second shell would get the name as code, after the first has put it in. */
    private static final Pattern SECOND_SHELL = Pattern.compile("""
            (^|[\\s/;|&(])
            ( eval \\s [^;|&\\n]*
            | (ba|da|k|z)?sh \\s+ ([-\\w]+\\s+){0,4}? -\\w*c \\s+ ( "([^"\\\\{]|\\\\.|\\{(?!}))*+ | '[^']* )?
            ) \\{}
            """, Pattern.COMMENTS);

    /**
     * Between single quotes, {@code {}} is the file only if it stands alone. Otherwise it belongs to a program in awk,
     * jq or Python.
     */
    static Template of(String command) {
        StringBuilder code = new StringBuilder();
        // The quotes and parentheses that are open, innermost last.
        StringBuilder open = new StringBuilder("(");
        for (int at = 0; at < command.length(); ) {
            char inside = open.charAt(open.length() - 1);
            char next = command.charAt(at);
            if (command.startsWith(OUT, at)) {
                code.append(inside == '\'' ? "'" + ShellCommand.OUT + "'" : ShellCommand.OUT);
                at += OUT.length();
            } else if (inside != '\'' && command.startsWith(FILE, at)) {
                code.append(ShellCommand.FILE);
                at += FILE.length();
            } else if (inside == '(' && command.startsWith("'" + FILE + "'", at)) {
                code.append(ShellCommand.FILE);
                at += FILE.length() + 2;
            } else if (inside != '\'' && next == '\\') {
                code.append(command, at, Math.min(at + 2, command.length()));
                at += 2;
            } else {
                follow(open, next, at > 0 && command.charAt(at - 1) == '$');
                code.append(next);
                at++;
            }
        }
        if (SECOND_SHELL.matcher(command).find()) {
            throw new UsageException("The command puts {} in the code of another shell, which would run a file's name."
                    + " Pass it as an argument: sh -c 'wc -l \"$1\"' sh {}");
        }
        return new Template(code.toString(), code.indexOf(ShellCommand.FILE) >= 0, code.indexOf(ShellCommand.OUT) >= 0);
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
