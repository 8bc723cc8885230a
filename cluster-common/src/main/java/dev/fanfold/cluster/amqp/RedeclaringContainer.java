package dev.fanfold.cluster.amqp;

import dev.fanfold.cluster.watch.ProblemLog;
import java.io.IOException;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.AmqpException;
import org.springframework.amqp.AmqpIOException;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;

/** Declares the queues each time a consumer starts or starts again, on the connection that will consume. */
final class RedeclaringContainer extends SimpleMessageListenerContainer {
    private final ProblemLog problems = new ProblemLog(LoggerFactory.getLogger(Broker.class));
    private final Broker broker;
    private final Broker.Declaration declaration;

    RedeclaringContainer(Broker broker, Broker.Declaration declaration) {
        super(broker.consumingConnections());
        this.broker = broker;
        this.declaration = declaration;
    }

    @Override
    protected void redeclareElementsIfNecessary() {
        try {
            broker.declare(declaration);
        } catch (IOException e) {
            // Spring's exceptions are about the connection, which the Broker reports itself.
            if (!(e.getCause() instanceof AmqpException)) {
                problems.warn("The broker did not let the queues be declared", e);
            }
            throw new AmqpIOException(e);
        }
    }
}
