package dev.fanfold.system.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/** A private PostgreSQL server, of the installation whose initdb is in {@value #INSTALLATION} or else Debian's. */
public final class Postgres implements AutoCloseable {
    public static final String INSTALLATION = "FANFOLD_TEST_POSTGRESQL";

    /** Outside the checkout, which the server's user may be unable to enter. */
    private final Path data = Files.createTempDirectory("fanfold-postgresql");

    private final int port = Ports.reserve();
    private final String password = UUID.randomUUID().toString();
    private final Terminal terminal;
    private Program process;

    public Postgres(Path directory) throws IOException {
        terminal = new Terminal(directory).inherit(INSTALLATION).export("PGPASSWORD", password);
        start();
    }

    public Map<String, String> settings() {
        return Map.of(
                "SPRING_DATASOURCE_URL",
                "jdbc:postgresql://127.0.0.1:" + port + "/postgres",
                "SPRING_DATASOURCE_USERNAME",
                "fanfold",
                "SPRING_DATASOURCE_PASSWORD",
                password);
    }

    public void start() throws IOException {
        process = terminal.start("postgresql", Checkout.ROOT.resolve(".ci/postgresql"), data, port);
        process.reaches("takes connections", () -> process.err().contains("ready to accept connections"));
    }

    /** Makes it quit without a checkpoint, so that its next start is a recovery from a crash. */
    public void crash() throws IOException, InterruptedException {
        process.signal("QUIT");
        process.status();
    }

    @Override
    public void close() throws IOException {
        try (terminal) {
            // Unlike a kill, this releases its shared memory.
            crash();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Trees.delete(data);
    }
}
