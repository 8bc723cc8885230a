package dev.fanfold.cluster.amqp;

import dev.fanfold.cluster.watch.ProblemLog;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.core.AcknowledgeMode;
import org.springframework.amqp.rabbit.listener.ConsumeOkEvent;
import org.springframework.amqp.rabbit.listener.ListenerContainerConsumerFailedEvent;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.api.ChannelAwareMessageListener;
import org.springframework.util.backoff.BackOff;
import org.springframework.util.backoff.ExponentialBackOff;

/**
 * Consumers of one queue, each with a thread and a channel of its own. A consumer that loses its channel or its queue
 * first lets its handler return, then declares the queue and consumes again, for as long as it takes.
 */
public final class Subscription {
    private static final Logger log = LoggerFactory.getLogger(Subscription.class);
    private static final Duration FIRST_RETRY_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_RETRY_PAUSE = Duration.ofMillis(500);

    /** How soon an idle consumer notices that it was stopped or cut off. */
    private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

    /**
     * Without this argument, RabbitMQ moves a consumer to a classic queue that was deleted and at once declared again,
     * and then may deliver nothing to it. With it, the consumer is cancelled and starts afresh.
     */
    private static final String CANCEL_WITH_QUEUE = "x-cancel-on-ha-failover";

    private final ProblemLog problems = new ProblemLog(log);
    private final SimpleMessageListenerContainer container;
    private final int consumers;

    /** The container counts a consumer as active from before the broker has accepted it. */
    private volatile boolean accepted;

    Subscription(Broker broker, Source source, ChannelAwareMessageListener listener) {
        consumers = source.consumers();
        container = new RedeclaringContainer(broker, source.declaration());
        container.setBeanName(source.threadName());
        container.setQueueNames(source.queue());
        container.setConcurrentConsumers(consumers);
        container.setPrefetchCount(source.prefetch());
        Map<String, Object> arguments = new HashMap<>(source.arguments());
        arguments.put(CANCEL_WITH_QUEUE, true);
        container.setConsumerArguments(arguments);
        container.setApplicationEventPublisher(event -> follow(event, source));
        container.setAcknowledgeMode(AcknowledgeMode.MANUAL);
        container.setMessageListener(listener);
        container.setDeBatchingEnabled(false);
        container.setMissingQueuesFatal(false);
        container.setPossibleAuthenticationFailureFatal(false);
        container.setDeclarationRetries(0);
        container.setRecoveryBackOff(retryPauses());
        container.setReceiveTimeout(POLL_INTERVAL.toMillis());
        // Closing a channel under a running task would have its message redelivered; stop's caller bounds the wait.
        container.setShutdownTimeout(Duration.ofDays(365).toMillis());
        container.setJavaLangErrorHandler(error -> log.error("A consumer of {} failed.", source.queue(), error));
        container.afterPropertiesSet();
        container.start();
    }

    /** The pauses are short at first, for a broker that is starting together with this process. */
    private static BackOff retryPauses() {
        ExponentialBackOff pauses = new ExponentialBackOff(FIRST_RETRY_PAUSE.toMillis(), 1.05);
        pauses.setMaxInterval(LONGEST_RETRY_PAUSE.toMillis());
        return pauses;
    }

    private void follow(Object event, Source source) {
        if (event instanceof ConsumeOkEvent) {
            accepted = true;
        } else if (event instanceof ListenerContainerConsumerFailedEvent failed) {
            Throwable cause = failed.getThrowable();
            Refusal refusal = Refusal.in(cause).orElse(null);
            if (cause == null || refusal == null) {
                return;
            }
            accepted = false;
            if (refusal.text().contains(CANCEL_WITH_QUEUE)) {
                // Quorum queues refuse it up to RabbitMQ 3.13, and AMQP has no way to ask for a queue's type.
                container.setConsumerArguments(source.arguments());
            } else {
                problems.warn(
                        "The broker refused or closed a consumer of " + source.queue() + ", which will try again",
                        cause);
            }
        }
    }

    /** Returns whether every consumer is attached to the queue or still busy with a message from it. */
    public boolean isListening() {
        return accepted && container.isRunning() && container.getActiveConsumerCount() == consumers;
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
