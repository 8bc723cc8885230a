package dev.fanfold.cli.ssh;

import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.runtime.Values;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The options that put workers on other machines. */
public final class SshOptions {
    private final Shell shell;
    private final Syntax syntax;
    private final Option<String> hosts;
    private final Option<String> command;

    public SshOptions(Shell shell, Syntax syntax) {
        this.shell = shell;
        this.syntax = syntax;
        hosts = syntax.repeated(
                "--ssh HOSTS", Values.TEXT, "Run workers on these machines: a,me@b/4 or @FILE. A colon is this one.");
        command = syntax.option("--ssh-command CMD", "What to run in place of ssh, as in 'ssh -F config'.");
    }

    public boolean isGiven() {
        if (command.isGiven() && !hosts.isGiven()) {
            throw syntax.refuse("--ssh-command needs --ssh.");
        }
        return hosts.isGiven();
    }

    /**
     * Returns the hosts, of which none is started yet.
     *
     * @param slots for those that name none, or null for their cores
     * @param memory each one's budget, or null for the usual
     */
    public Hosts hosts(@Nullable Integer slots, @Nullable Long memory, Consumer<String> notices) {
        return new Hosts(HostList.parse(hosts.all(), shell), command.or("ssh"), slots, memory, notices);
    }
}
