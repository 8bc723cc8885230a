package dev.fanfold.broker;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.qpid.server.SystemLauncher;
import org.apache.qpid.server.SystemLauncherListener.DefaultSystemLauncherListener;
import org.apache.qpid.server.model.Port;
import org.apache.qpid.server.model.SystemConfig;
import org.jspecify.annotations.Nullable;

/**
 * Qpid Broker-J on 127.0.0.1, with one user and the virtual host {@code /}. It keeps everything in memory, which loses
 * no job: the coordinator recovers queues and messages from its database.
 */
public final class EmbeddedBroker implements AutoCloseable {
    private final SystemLauncher launcher;
    private final int port;

    private EmbeddedBroker(SystemLauncher launcher, int port) {
        this.launcher = launcher;
        this.port = port;
    }

    /**
     * Returns a broker that accepts connections.
     *
     * @param port 0 for any free one
     * @param workDirectory where Qpid may keep files
     */
    public static EmbeddedBroker start(int port, String user, String password, Path workDirectory) throws IOException {
        Map<String, String> context = Map.of(
                "fanfold.port",
                Integer.toString(port),
                "fanfold.user",
                user,
                "fanfold.password",
                password,
                "qpid.work_dir",
                workDirectory.toString(),
                // Clients declare queues with RabbitMQ's arguments, which Qpid would otherwise refuse.
                "queue.behaviourOnUnknownDeclareArgument",
                "IGNORE",
                // RabbitMQ reads a message's expiration as a time to live, but Qpid as an instant, which is then in
                // 1970. This keeps a message that has an expiration for 30 s, and leaves the others alone.
                "queue.minimumMessageTtl",
                "30000");
        String configuration =
                requireNonNull(EmbeddedBroker.class.getResource("broker.json")).toExternalForm();
        Startup startup = new Startup();
        SystemLauncher launcher = new SystemLauncher(startup);
        try {
            launcher.startup(Map.of(
                    "type",
                    "Memory",
                    "initialConfigurationLocation",
                    configuration,
                    "startupLoggedToSystemOut",
                    false,
                    "context",
                    context));
            return new EmbeddedBroker(launcher, startup.boundPort());
        } catch (Exception e) {
            launcher.shutdown();
            throw new IOException("The embedded broker could not start on 127.0.0.1:" + port + ".", e);
        }
    }

    public int port() {
        return port;
    }

    @Override
    public void close() {
        launcher.shutdown();
    }

    /** Qpid tells the outcome of its start only to a listener. */
    private static final class Startup extends DefaultSystemLauncherListener {
        private @Nullable SystemConfig<?> system;
        private @Nullable RuntimeException failure;

        @Override
        public void onContainerResolve(SystemConfig<?> resolved) {
            system = resolved;
        }

        @Override
        public void errorOnStartup(RuntimeException e) {
            failure = e;
        }

        int boundPort() {
            if (failure != null) {
                throw failure;
            }
            Port<?> amqp = requireNonNull(system).getContainer().getChildByName(Port.class, "amqp");
            if (amqp.getBoundPort() <= 0) {
                throw new IllegalStateException("The port is in use.");
            }
            return amqp.getBoundPort();
        }
    }
}
