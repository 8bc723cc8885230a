package dev.fanfold.cli.command;

import java.io.IOException;
import java.util.List;

/** One use of one command. It declares its options on its syntax when it is made, and reads them when it is executed. */
public abstract class Command {
    protected final Shell shell;
    protected final Syntax syntax;

    protected Command(Shell shell, Syntax syntax) {
        this.shell = shell;
        this.syntax = syntax;
    }

    public final Syntax syntax() {
        return syntax;
    }

    /** Takes the arguments that follow the command's name, and returns false if they only ask for help. */
    public boolean parse(List<String> arguments) {
        return syntax.parse(arguments);
    }

    public String help() {
        return syntax.help();
    }

    public abstract ExitStatus execute() throws IOException, InterruptedException;
}
