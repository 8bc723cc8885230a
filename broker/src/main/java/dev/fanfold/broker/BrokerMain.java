package dev.fanfold.broker;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;

/**
 * Runs the broker as a process until it is signalled. The arguments are the port, or 0 for any free one, and a file
 * that receives the port once clients can connect. The account comes from the environment, where other users cannot
 * read it, under the names that Spring's clients use.
 */
public final class BrokerMain {
    private BrokerMain() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Path portFile = Path.of(args[1]).toAbsolutePath();
        try (EmbeddedBroker broker = EmbeddedBroker.start(
                Integer.parseInt(args[0]),
                variable("SPRING_RABBITMQ_USERNAME"),
                variable("SPRING_RABBITMQ_PASSWORD"),
                portFile.resolveSibling("broker"))) {
            Files.writeString(portFile, Integer.toString(broker.port()));
            new CountDownLatch(1).await();
        }
    }

    private static String variable(String name) {
        return requireNonNull(System.getenv(name), name + " is not set");
    }
}
