package dev.fanfold.cluster.amqp;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.core.AcknowledgeMode;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.api.ChannelAwareMessageListener;

/**
 * Consumers of one queue, each with a thread and a channel of its own. A consumer that loses its channel or its queue
 * first lets its handler return, then declares the queue and consumes again, for as long as it takes.
 */
public final class Subscription {
    private static final Logger log = LoggerFactory.getLogger(Subscription.class);
    private static final Duration RETRY_INTERVAL = Duration.ofMillis(500);

    /** How soon an idle consumer notices that it was stopped or cut off. */
    private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

    private final SimpleMessageListenerContainer container;
    private final int consumers;

    Subscription(Broker broker, Source source, ChannelAwareMessageListener listener) {
        consumers = source.consumers();
        container = new RedeclaringContainer(broker, source.declaration());
        container.setBeanName(source.threadName());
        container.setQueueNames(source.queue());
        container.setConcurrentConsumers(consumers);
        container.setPrefetchCount(source.prefetch());
        Map<String, Object> arguments = new HashMap<>(source.arguments());
        // Otherwise RabbitMQ moves a consumer to a queue that was deleted and at once declared again, without telling
        // it, and then may deliver nothing to it. This has it cancel the consumer, which starts afresh.
        arguments.put("x-cancel-on-ha-failover", true);
        container.setConsumerArguments(arguments);
        container.setAcknowledgeMode(AcknowledgeMode.MANUAL);
        container.setMessageListener(listener);
        container.setDeBatchingEnabled(false);
        container.setMissingQueuesFatal(false);
        container.setPossibleAuthenticationFailureFatal(false);
        container.setDeclarationRetries(0);
        container.setRecoveryInterval(RETRY_INTERVAL.toMillis());
        container.setReceiveTimeout(POLL_INTERVAL.toMillis());
        // Closing a channel under a running task would have its message redelivered; stop's caller bounds the wait.
        container.setShutdownTimeout(Duration.ofDays(365).toMillis());
        container.setJavaLangErrorHandler(error -> log.error("A consumer of {} failed.", source.queue(), error));
        container.afterPropertiesSet();
        container.start();
    }

    /** Returns whether every consumer is attached to the queue or still busy with a message from it. */
    public boolean isListening() {
        return container.isRunning() && container.getActiveConsumerCount() == consumers;
    }

    /** Takes no more messages. The future completes once the handlers that are running have returned. */
    public CompletableFuture<@Nullable Void> stop() {
        CompletableFuture<@Nullable Void> stopped = new CompletableFuture<>();
        container.stop(() -> stopped.complete(null));
        return stopped;
    }

    /** Stops, and waits for the running handlers for at most the given time. */
    public void stop(Duration patience) {
        stop().completeOnTimeout(null, patience.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    record Source(
            String queue,
            String threadName,
            int consumers,
            int prefetch,
            Map<String, Object> arguments,
            Broker.Declaration declaration) {}
}
