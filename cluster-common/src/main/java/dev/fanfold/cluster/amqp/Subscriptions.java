package dev.fanfold.cluster.amqp;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Channel;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.Stop;
import dev.fanfold.protocol.message.TaskMessage;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageProperties;
import org.springframework.amqp.rabbit.connection.ChannelProxy;

/** Starts consumers that decode what they receive, and set aside what they cannot decode. */
public final class Subscriptions {
    private static final Logger log = LoggerFactory.getLogger(Subscriptions.class);

    /** Reports are acknowledged only once they are stored, so this also bounds one transaction. */
    private static final int REPORT_PREFETCH = 500;

    private static final int BROADCAST_PREFETCH = 100;

    private final Broker broker;
    private final Counter undecodable;

    public Subscriptions(Broker broker, MeterRegistry meters) {
        this.broker = broker;
        undecodable = Counter.builder("fanfold.messages.undecodable")
                .description("Messages that were set aside")
                .register(meters);
    }

    /** Starts one consumer for each slot. None gets another task before it has acknowledged the last. */
    public Subscription tasks(int slots, Consumer<Delivery<TaskMessage>> handler) {
        return start(
                new Subscription.Source(Topology.TASKS, "slot", slots, 1, Map.of(), channel -> {}),
                TaskMessage.class,
                handler);
    }

    /**
     * Starts the coordinator's consumer.
     *
     * @param term the broker prefers the greatest, so a paused predecessor that is still connected gets nothing more
     */
    public Subscription reports(int term, Consumer<Delivery<Report>> handler) {
        return start(
                new Subscription.Source(
                        Topology.REPORTS, "reports", 1, REPORT_PREFETCH, Map.of("x-priority", term), channel -> {}),
                Report.class,
                handler);
    }

    /** Starts a worker's consumer of what the coordinator tells all workers. */
    public Subscription broadcasts(
            String workerId, Consumer<Stop> stops, Consumer<StorageNotice> notices, Consumer<Report.Echo> echoes) {
        String queue = "fanfold.worker." + workerId;
        Broker.Declaration declaration = channel -> Topology.declareBroadcastQueue(channel, queue);
        return start(
                new Subscription.Source(queue, "broadcasts", 1, BROADCAST_PREFETCH, Map.of(), declaration),
                Object.class,
                delivery -> {
                    if (delivery.message() instanceof Stop stop) {
                        stops.accept(stop);
                    } else if (delivery.message() instanceof StorageNotice notice) {
                        notices.accept(notice);
                    } else if (delivery.message() instanceof Report.Echo echo) {
                        echoes.accept(echo);
                    }
                    delivery.ack().run();
                });
    }

    private <T> Subscription start(Subscription.Source source, Class<T> type, Consumer<Delivery<T>> handler) {
        Map<Channel, Acknowledger> acknowledgers = new ConcurrentHashMap<>();
        return new Subscription(broker, source, (message, proxy) -> {
            // Spring's proxy may come to stand for another channel, where this tag would name another message.
            Channel channel = ((ChannelProxy) requireNonNull(proxy)).getTargetChannel();
            if (channel == null) {
                return;
            }
            if (!acknowledgers.containsKey(channel)) {
                acknowledgers.keySet().removeIf(earlier -> !earlier.isOpen());
            }
            deliver(message, source.queue(), type, acknowledgers.computeIfAbsent(channel, Acknowledger::new), handler);
        });
    }

    private <T> void deliver(
            Message message, String queue, Class<T> type, Acknowledger acks, Consumer<Delivery<T>> handler) {
        MessageProperties properties = message.getMessageProperties();
        long tag = properties.getDeliveryTag();
        try {
            T decoded = MessageCodec.decode(properties.getContentType(), properties.getType(), message.getBody(), type);
            handler.accept(new Delivery<>(decoded, Boolean.TRUE.equals(properties.getRedelivered()), acks.expect(tag)));
        } catch (MessageCodec.UndecodableException e) {
            setAside(message, queue, requireNonNull(e.getMessage()));
            acks.outOfTurn(tag);
        } catch (RuntimeException e) {
            // Left unacknowledged, the message would hold this consumer's place for good.
            log.error("A message from {} could not be handled.", queue, e);
            setAside(message, queue, "handling it failed");
            acks.outOfTurn(tag);
        }
    }

    private void setAside(Message message, String queue, String reason) {
        undecodable.increment();
        try {
            broker.send(Envelope.undecodable(message, queue, reason));
            log.warn("Moved a message from {} to {}: {}.", queue, Topology.UNDECODABLE, reason);
        } catch (IOException e) {
            log.warn("Dropped a message from {}: {}. {}", queue, reason, e.getMessage());
        }
    }
}
