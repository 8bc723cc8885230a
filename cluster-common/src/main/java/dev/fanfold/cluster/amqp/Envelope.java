package dev.fanfold.cluster.amqp;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.Stop;
import dev.fanfold.protocol.message.TaskMessage;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import org.springframework.amqp.core.Message;

/** An encoded message with its address. */
public final class Envelope {
    private static final int PERSISTENT = 2;

    /** What is only worth hearing at once must not pile up while the coordinator is down. */
    private static final String PERISHABLE_MILLIS = "30000";

    private static final int MAX_UNDECODABLE_BYTES = 64 << 10;

    private final String exchange;
    private final String queue;
    private final BasicProperties properties;
    private final byte[] body;

    private Envelope(String exchange, String queue, BasicProperties properties, byte[] body) {
        this.exchange = exchange;
        this.queue = queue;
        this.properties = properties;
        this.body = body;
    }

    /** Tasks stay off the broker's disk: after a restart it would mark them redelivered, and none would be run. */
    public static Envelope task(TaskMessage task) {
        return of("", Topology.TASKS, task, new BasicProperties.Builder());
    }

    /** A report that outlives a restart of the broker. */
    public static Envelope lasting(Report report) {
        return of("", Topology.REPORTS, report, new BasicProperties.Builder().deliveryMode(PERSISTENT));
    }

    public static Envelope inMemory(Report report) {
        return of("", Topology.REPORTS, report, new BasicProperties.Builder());
    }

    public static Envelope perishable(Report report) {
        return of("", Topology.REPORTS, report, new BasicProperties.Builder().expiration(PERISHABLE_MILLIS));
    }

    public static Envelope broadcast(Stop stop) {
        return of(Topology.BROADCASTS, "", stop, new BasicProperties.Builder());
    }

    public static Envelope broadcast(Report.Echo echo) {
        return of(Topology.BROADCASTS, "", echo, new BasicProperties.Builder());
    }

    public static Envelope broadcast(StorageNotice notice) {
        return of(Topology.BROADCASTS, "", notice, new BasicProperties.Builder());
    }

    static Envelope undecodable(Message message, String queue, String reason) {
        BasicProperties properties = new BasicProperties.Builder()
                .deliveryMode(PERSISTENT)
                .contentType(message.getMessageProperties().getContentType())
                .type(message.getMessageProperties().getType())
                .headers(Map.of("fanfold-queue", queue, "fanfold-reason", reason))
                .build();
        byte[] head = Arrays.copyOf(message.getBody(), Math.min(message.getBody().length, MAX_UNDECODABLE_BYTES));
        return new Envelope("", Topology.UNDECODABLE, properties, head);
    }

    static Envelope returned(Return message) {
        return new Envelope(message.getExchange(), message.getRoutingKey(), message.getProperties(), message.getBody());
    }

    /**
     * Writes the message to a channel.
     *
     * @param mandatory whether the broker must return it if no queue takes it
     */
    void publish(Channel channel, boolean mandatory) throws IOException {
        channel.basicPublish(exchange, queue, mandatory, properties, body);
    }

    private static Envelope of(String exchange, String queue, Object message, BasicProperties.Builder properties) {
        properties.contentType(MessageCodec.CONTENT_TYPE).type(MessageCodec.typeOf(message));
        return new Envelope(exchange, queue, properties.build(), MessageCodec.encode(message));
    }
}
