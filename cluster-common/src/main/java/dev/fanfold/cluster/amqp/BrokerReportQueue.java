package dev.fanfold.cluster.amqp;

import dev.fanfold.protocol.message.Report;
import dev.fanfold.runtime.queue.ReportQueue;
import java.io.IOException;
import java.util.List;

/** A worker's end of the broker. */
public final class BrokerReportQueue implements ReportQueue {
    private final Broker broker;

    public BrokerReportQueue(Broker broker) {
        this.broker = broker;
    }

    @Override
    public void send(Report report) throws IOException {
        broker.send(Envelope.perishable(report));
    }

    @Override
    public void sendConfirmed(Report report) throws IOException {
        broker.sendConfirmed(List.of(Envelope.lasting(report)));
    }

    @Override
    public void sendConfirmedInMemory(Report report) throws IOException {
        broker.sendConfirmed(List.of(Envelope.inMemory(report)));
    }
}
