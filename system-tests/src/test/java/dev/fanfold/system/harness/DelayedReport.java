package dev.fanfold.system.harness;

import static dev.fanfold.system.harness.Waits.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;

/** Holds up one task's result between a worker and the coordinator, as a slow network might. */
public final class DelayedReport implements AutoCloseable {
    private final BlockingQueue<Delivery> results = new LinkedBlockingQueue<>();
    private final Connection connection;
    private final Channel channel;
    private final String consumer;
    private Delivery held;

    /** From now until a result is caught, every report comes here first, and all but results are lost. */
    public DelayedReport(Broker broker) throws IOException, TimeoutException {
        connection = broker.connect();
        channel = connection.createChannel();
        consumer = channel.basicConsume(
                Broker.REPORTS,
                true,
                Map.of("x-priority", 10),
                (tag, report) -> {
                    if (report.getProperties().getType().equals("finished")) {
                        results.add(report);
                    }
                },
                tag -> {});
    }

    public void catchNextResult() throws IOException {
        held = await("a result").until(results::poll, Objects::nonNull);
        channel.basicCancel(consumer);
    }

    public void deliver() throws IOException {
        channel.basicPublish("", Broker.REPORTS, held.getProperties(), held.getBody());
    }

    @Override
    public void close() throws IOException {
        connection.close();
    }
}
