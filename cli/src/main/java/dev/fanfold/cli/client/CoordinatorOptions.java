package dev.fanfold.cli.client;

import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.runtime.Values;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The options that say which coordinator a command talks to. */
public final class CoordinatorOptions {
    private static final String VARIABLE = "FANFOLD_COORDINATOR";
    private static final Duration USUAL_PATIENCE = Duration.ofMinutes(2);

    private final Shell shell;
    private final Option<String> coordinator;
    private final Option<Duration> reconnect;

    public CoordinatorOptions(Shell shell, Syntax syntax) {
        this.shell = shell;
        coordinator =
                syntax.option("--coordinator URL", "The cluster, with any standbys after commas (" + VARIABLE + ").");
        reconnect = syntax.option(
                "--reconnect-for DURATION",
                Values::duration,
                "How long to keep trying a coordinator that is away (2m).");
    }

    /** Returns whether the command line or the environment names a coordinator. */
    public boolean isNamed() {
        return coordinator.isGiven() || shell.variable(VARIABLE) != null;
    }

    public boolean isOnCommandLine() {
        return coordinator.isGiven();
    }

    /** Returns a client of the named coordinator, or else of the one that runs in the default directory. */
    public CoordinatorClient connect(Consumer<String> notices) throws IOException {
        List<URI> urls = new ArrayList<>();
        for (String url : address().split(",", -1)) {
            urls.add(parse(url.strip()));
        }
        // The token of this machine's cluster is not for other machines' eyes.
        boolean local = urls.stream().allMatch(url -> url.getHost().matches("localhost|127(\\.\\d+){3}|\\[::1]"));
        Endpoint endpoint =
                Endpoint.of(urls, shell, local ? shell.defaultClusterDirectory().resolve("token") : null);
        // A coordinator that has never answered is more likely mistyped than restarting.
        return new CoordinatorClient(endpoint, reconnect.or(Duration.ZERO), reconnect.or(USUAL_PATIENCE), notices);
    }

    private String address() throws IOException {
        String named = coordinator.isGiven() ? coordinator.get() : shell.variable(VARIABLE);
        if (named != null) {
            return named;
        }
        Path file = shell.defaultClusterDirectory().resolve("url");
        if (!Files.exists(file)) {
            throw CommandException.usage("No coordinator is named, and none is running in " + file.getParent()
                    + ".\nGive --coordinator URL, set " + VARIABLE + ", or start one with 'fanfold cluster'.");
        }
        return Files.readString(file);
    }

    private static URI parse(String text) {
        if (text.contains("@")) {
            throw CommandException.usage("A coordinator's URL takes no user or password. Set " + Endpoint.TOKEN + ".");
        }
        String problem = "'" + text + "' is not a coordinator's URL, such as http://127.0.0.1:7420.";
        URI url;
        try {
            url = new URI((text.contains("://") ? text : "http://" + text).replaceFirst("/+$", ""));
        } catch (URISyntaxException e) {
            throw CommandException.usage(problem);
        }
        if (url.getHost() == null || url.getPort() > 65_535 || !url.getScheme().matches("https?")) {
            throw CommandException.usage(problem);
        }
        return url;
    }
}
