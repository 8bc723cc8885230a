package dev.fanfold.cluster.amqp;

import dev.fanfold.runtime.queue.TaskQueue;
import dev.fanfold.scheduler.message.Report;
import dev.fanfold.scheduler.message.Stop;
import dev.fanfold.scheduler.message.TaskMessage;
import java.io.IOException;
import java.util.List;

/** The coordinator's end of the broker. */
public final class BrokerTaskQueue implements TaskQueue {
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
    }

    @Override
    public long depth() throws IOException {
        return broker.depth(Topology.TASKS);
    }
}
