package dev.fanfold.cluster.amqp;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.ReturnListener;
import com.rabbitmq.client.ShutdownSignalException;
import dev.fanfold.cluster.watch.StillStartingException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.AmqpException;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.connection.ChannelProxy;
import org.springframework.amqp.rabbit.connection.Connection;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.connection.ConnectionListener;
import org.springframework.amqp.rabbit.connection.RabbitUtils;
import org.springframework.core.NestedExceptionUtils;

/**
 * A process's two connections to the broker. An alarm blocks the one that publishes, so consuming, acknowledging and
 * declaring use the other. Both open on first use and again after any failure. Thread-safe.
 */
public final class Broker {
    private static final Logger log = LoggerFactory.getLogger(Broker.class);
    private static final Duration CONFIRM_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration TIME_TO_START = Duration.ofSeconds(5);

    private final CachingConnectionFactory consuming;
    private final ConnectionFactory publishing;
    private final AtomicReference<@Nullable String> outage = new AtomicReference<>();
    private final long createdNanos = System.nanoTime();
    private volatile @Nullable String alarm;
    private volatile boolean reached;

    public Broker(CachingConnectionFactory connections) {
        consuming = connections;
        publishing = requireNonNull(connections.getPublisherConnectionFactory());
        consuming.addConnectionListener(new OutageWatch());
        publishing.addConnectionListener(this::watchForAlarms);
    }

    /** Sends a message without waiting to hear what became of it. */
    public void send(Envelope message) throws IOException {
        refuseDuringAlarm();
        withChannel(publishing, channel -> {
            message.publish(channel, false);
            return true;
        });
    }

    /**
     * Returns once a queue has taken each message. A message is sent a second time only if the broker returned it, so
     * none arrives twice.
     */
    public void sendConfirmed(List<Envelope> messages) throws IOException {
        List<Envelope> returned = publishAndConfirm(messages);
        if (!returned.isEmpty()) {
            declare(channel -> {});
            if (!publishAndConfirm(returned).isEmpty()) {
                throw new IOException("The broker has no queue for the message.");
            }
        }
    }

    /** Returns how many tasks no slot has received. */
    long waitingTasks() throws IOException {
        return withSharedQueues(channel -> {
            AMQP.Queue.DeclareOk queue = channel.queueDeclarePassive(Topology.TASKS);
            boolean qpid = channel.getConnection().getServerProperties().containsKey("qpid.instance_name");
            // Qpid also counts what is not acknowledged. That is one task for each slot, or else none is waiting.
            int held = qpid ? queue.getConsumerCount() : 0;
            return Math.max(0, queue.getMessageCount() - held);
        });
    }

    /** Takes all the tasks that wait, which no slot then receives. */
    List<GetResponse> takeTasks() throws IOException {
        return withSharedQueues(channel -> {
            List<GetResponse> taken = new ArrayList<>();
            for (GetResponse next; (next = channel.basicGet(Topology.TASKS, true)) != null; ) {
                taken.add(next);
            }
            return taken;
        });
    }

    /** Returns why messages cannot flow now, if they cannot. */
    public Optional<String> problem() {
        try {
            withChannel(consuming, Channel::isOpen);
            refuseDuringAlarm();
            return Optional.empty();
        } catch (IOException e) {
            return Optional.ofNullable(e.getMessage());
        }
    }

    /** Returns whether a failure may only mean that a broker which was started with this process does not listen yet. */
    private boolean mayBeStarting(Exception failure) {
        return !reached
                && System.nanoTime() - createdNanos < TIME_TO_START.toNanos()
                && NestedExceptionUtils.getMostSpecificCause(failure) instanceof ConnectException;
    }

    ConnectionFactory consumingConnections() {
        return consuming;
    }

    /** Declares the shared queues, and then whatever else the caller needs. */
    void declare(Declaration more) throws IOException {
        for (String queue : Topology.SHARED_QUEUES) {
            declareIfMissing(queue);
        }
        withChannel(consuming, channel -> {
            Topology.declareBroadcasts(channel);
            more.declare(channel);
            return true;
        });
    }

    /** RabbitMQ refuses to declare a queue again once the default type is no longer that queue's. */
    private void declareIfMissing(String queue) throws IOException {
        try {
            withChannel(consuming, channel -> channel.queueDeclarePassive(queue));
        } catch (IOException failure) {
            if (Refusal.in(failure).filter(Refusal::isOfAMissingQueue).isEmpty()) {
                throw failure;
            }
            withChannel(consuming, channel -> Topology.declareShared(channel, queue));
        }
    }

    private List<Envelope> publishAndConfirm(List<Envelope> messages) throws IOException {
        refuseDuringAlarm();
        return withChannel(publishing, channel -> {
            if (channel.getNextPublishSeqNo() == 0) {
                channel.confirmSelect();
            }
            // The broker confirms a message that it could not route, but returns it first.
            List<Envelope> returned = Collections.synchronizedList(new ArrayList<>());
            Channel target = ((ChannelProxy) channel).getTargetChannel();
            ReturnListener listener = target.addReturnListener(message -> returned.add(Envelope.returned(message)));
            try {
                for (Envelope message : messages) {
                    message.publish(target, true);
                }
                if (!target.waitForConfirms(CONFIRM_TIMEOUT.toMillis())) {
                    // Qpid instead refuses it and returns it afterwards, so wait for the answer to one more request.
                    target.basicQos(0);
                    if (returned.isEmpty()) {
                        throw new IOException("it refused a message");
                    }
                }
                return returned;
            } catch (TimeoutException e) {
                // A late return must not reach this channel's next user, who would send it again as its own.
                RabbitUtils.setPhysicalCloseRequired(channel, true);
                throw new IOException("no confirm came in " + CONFIRM_TIMEOUT.toSeconds() + " s");
            } finally {
                target.removeReturnListener(listener);
            }
        });
    }

    private <T> T withSharedQueues(ChannelWork<T> work) throws IOException {
        try {
            return withChannel(consuming, work);
        } catch (IOException perhapsDeleted) {
            declare(channel -> {});
            return withChannel(consuming, work);
        }
    }

    private <T> T withChannel(ConnectionFactory connections, ChannelWork<T> work) throws IOException {
        try (Channel channel = connections.createConnection().createChannel(false)) {
            return work.run(channel);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for the broker.");
        } catch (IOException | TimeoutException | AmqpException | ShutdownSignalException | IllegalStateException e) {
            throw mayBeStarting(e) ? new StillStartingException(describe(e), e) : new IOException(describe(e), e);
        }
    }

    private String describe(Exception failure) {
        return "The broker at " + consuming.getHost() + ":" + consuming.getPort() + " cannot be used: "
                + NestedExceptionUtils.getMostSpecificCause(failure).getMessage();
    }

    /** Failing at once keeps callers from hanging on a socket that the broker has stopped reading. */
    private void refuseDuringAlarm() throws IOException {
        String reason = alarm;
        if (reason != null) {
            throw new IOException("The broker has raised an alarm and takes no messages: " + reason);
        }
    }

    private void watchForAlarms(@Nullable Connection connection) {
        alarm = null;
        com.rabbitmq.client.Connection client =
                requireNonNull(requireNonNull(connection).getDelegate());
        client.addShutdownListener(cause -> alarm = null);
        client.addBlockedListener(
                reason -> {
                    alarm = reason;
                    log.warn("The broker has raised an alarm ({}). Jobs wait until it clears.", reason);
                },
                () -> {
                    alarm = null;
                    log.info("The broker's alarm has cleared.");
                });
    }

    /** Logs an outage once, however many consumers keep running into it. */
    private final class OutageWatch implements ConnectionListener {
        @Override
        public void onCreate(@Nullable Connection connection) {
            reached = true;
            if (outage.getAndSet(null) != null) {
                log.info("The broker is back.");
            }
        }

        @Override
        public void onFailed(Exception failure) {
            if (mayBeStarting(failure)) {
                return;
            }
            String problem = describe(failure);
            if (!problem.equals(outage.getAndSet(problem))) {
                log.warn("{}. Trying again until it answers; the settings are spring.rabbitmq.*.", problem);
            }
        }
    }

    interface Declaration {
        void declare(Channel channel) throws IOException;
    }

    private interface ChannelWork<T> {
        T run(Channel channel) throws IOException, InterruptedException;
    }
}
