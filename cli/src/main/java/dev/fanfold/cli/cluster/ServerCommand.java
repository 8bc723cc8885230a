package dev.fanfold.cli.cluster;

import static java.util.stream.Collectors.joining;

import dev.fanfold.api.unstable.describe.Parsers;
import dev.fanfold.cli.command.Command;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Printable;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.runtime.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** {@code fanfold coordinator} and {@code fanfold worker}, whose options are short names for Spring properties. */
public final class ServerCommand extends Command {
    private static final String SETTINGS = "%n%nAny other setting comes from the environment, such as "
            + "SPRING_RABBITMQ_HOST, or from an argument such as --spring.rabbitmq.host=HOST.";

    private final Server server;
    private final Map<String, Option<?>> properties = new LinkedHashMap<>();

    private ServerCommand(Shell shell, Server server, Syntax syntax) {
        super(shell, syntax);
        this.server = server;
        syntax.keepUnknownArguments();
    }

    public static ServerCommand coordinator(Shell shell) {
        Syntax syntax = new Syntax(
                "coordinator", "[options]", "Run a cluster's coordinator, which needs a RabbitMQ broker." + SETTINGS);
        ServerCommand command = new ServerCommand(shell, Server.COORDINATOR, syntax);
        command.map("server.port", "--port P", Values.integer(0, 65_535), "The HTTP port (7420); 0 takes a free one.");
        command.map("server.address", "--address HOST", Values.TEXT, "The address to listen on (127.0.0.1).");
        command.map("fanfold.directory", "--dir DIR", Parsers::path, "Holds the database and the token (~/.fanfold).");
        command.map("fanfold.storage", "--storage PATH", Parsers::path, "A directory or s3:// URI that workers share.");
        syntax.examples("coordinator --storage /mnt/shared/fanfold --spring.rabbitmq.host=queue.internal");
        return command;
    }

    public static ServerCommand worker(Shell shell) {
        Syntax syntax =
                new Syntax("worker", "[options]", "Run a worker, which takes tasks from a RabbitMQ broker." + SETTINGS);
        ServerCommand command = new ServerCommand(shell, Server.WORKER, syntax);
        command.map("fanfold.worker.name", "--name NAME", Values.TEXT, "What lists of workers call it.");
        command.map("fanfold.worker.slots", "--slots N", Values.integer(1, 1024), "Tasks at once (all cores).");
        command.map(
                "fanfold.worker.memory",
                "--memory SIZE",
                Values.size(1, Long.MAX_VALUE),
                "The budget for buffers and tables, of all slots together.");
        command.map("fanfold.directory", "--dir DIR", Parsers::path, "Holds spills and caches (a temporary one).");
        command.map("server.port", "--port P", Values.integer(0, 65_535), "Serve health and metrics on this port.");
        command.map(
                "fanfold.worker.exit-when-idle",
                "--exit-when-idle DURATION",
                Values::duration,
                "Exit with status 0 after this long without a task.");
        syntax.examples("worker --slots 8 --spring.rabbitmq.host=queue.internal", "worker --exit-when-idle 5m");
        return command;
    }

    private <T> void map(String property, String declaration, Function<String, T> reader, String description) {
        properties.put(property, syntax.option(declaration, reader, description));
    }

    @Override
    public ExitStatus execute() throws IOException {
        List<String> arguments = new ArrayList<>();
        properties.forEach((property, option) -> {
            if (option.isGiven()) {
                arguments.add("--" + property + "=" + option.get());
            }
        });
        if (syntax.isQuiet()) {
            arguments.add("--logging.level.root=warn");
        }
        if (syntax.isVerbose()) {
            arguments.add("--logging.level.dev.fanfold=debug");
        }
        for (String argument : syntax.unknownArguments()) {
            if (!argument.matches("(?s)--[^=]+\\.[^=]+=.*")) {
                throw syntax.refuseOption(argument);
            }
            arguments.add(argument);
        }
        shell.println(server.command(withAllCompilers(), arguments).stream()
                .map(Printable::quoted)
                .collect(joining(" ")));
        return ExitStatus.EXEC;
    }

    /** A coordinator of its own may serve storage over TLS, whose ciphers only the optimising compiler makes fast. */
    private Shell withAllCompilers() {
        Map<String, String> environment = new HashMap<>(shell.environment());
        environment.merge("FANFOLD_JAVA_OPTS", "-XX:TieredStopAtLevel=4", (users, ours) -> ours + " " + users);
        return shell.with(environment);
    }
}
