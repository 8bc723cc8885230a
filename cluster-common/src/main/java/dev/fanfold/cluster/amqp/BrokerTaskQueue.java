package dev.fanfold.cluster.amqp;

import com.rabbitmq.client.BasicProperties;
import com.rabbitmq.client.GetResponse;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.Stop;
import dev.fanfold.protocol.message.TaskMessage;
import dev.fanfold.runtime.queue.TaskQueue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The coordinator's end of the broker. */
public final class BrokerTaskQueue implements TaskQueue {
    private static final Logger log = LoggerFactory.getLogger(BrokerTaskQueue.class);

    private final Broker broker;

    public BrokerTaskQueue(Broker broker) {
        this.broker = broker;
    }

    @Override
    public void publish(List<TaskMessage> tasks) throws IOException {
        broker.sendConfirmed(tasks.stream().map(Envelope::task).toList());
    }

    @Override
    public void broadcast(Stop stop) throws IOException {
        broker.send(Envelope.broadcast(stop));
    }

    @Override
    public void echo(Report.Echo echo) throws IOException {
        broker.send(Envelope.perishable(echo));
        broker.send(Envelope.broadcast(echo));
    }

    @Override
    public long depth() throws IOException {
        return broker.waitingTasks();
    }

    /** A redelivered task may be running, so its lease is left to decide. */
    @Override
    public List<AttemptId> withdraw() throws IOException {
        List<AttemptId> attempts = new ArrayList<>();
        for (GetResponse message : broker.takeTasks()) {
            if (!message.getEnvelope().isRedeliver()) {
                decode(message).ifPresent(task -> attempts.add(task.attempt()));
            }
        }
        return attempts;
    }

    private static Optional<TaskMessage> decode(GetResponse message) {
        BasicProperties properties = message.getProps();
        try {
            return Optional.of(MessageCodec.decode(
                    properties.getContentType(), properties.getType(), message.getBody(), TaskMessage.class));
        } catch (MessageCodec.UndecodableException e) {
            log.warn("Dropped a message from {}: {}.", Topology.TASKS, e.getMessage());
            return Optional.empty();
        }
    }
}
