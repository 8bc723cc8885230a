package dev.fanfold.runtime.local;

import static java.util.Objects.requireNonNull;

import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.Stop;
import dev.fanfold.protocol.message.TaskMessage;
import dev.fanfold.runtime.coordinator.Coordinator;
import dev.fanfold.runtime.queue.ReportQueue;
import dev.fanfold.runtime.queue.TaskQueue;
import dev.fanfold.runtime.worker.Worker;
import dev.fanfold.storage.DaemonThreads;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Both ends of a broker between one coordinator and one worker in this process, with a thread for each slot. */
final class InMemoryQueue implements TaskQueue, ReportQueue {

    private final BlockingQueue<Runnable> deliveries = new LinkedBlockingQueue<>();
    private final ExecutorService slots;
    private volatile @Nullable Coordinator coordinator;
    private volatile @Nullable Worker worker;

    InMemoryQueue(int slotCount) {
        slots = new ThreadPoolExecutor(
                slotCount, slotCount, 0, TimeUnit.SECONDS, deliveries, new DaemonThreads("slot"));
    }

    /** Must come before the first message. */
    void connect(Coordinator toCoordinator, Worker toWorker) {
        coordinator = toCoordinator;
        worker = toWorker;
    }

    @Override
    public void publish(List<TaskMessage> tasks) {
        Worker receiver = requireNonNull(worker);
        for (TaskMessage task : tasks) {
            slots.execute(() -> receiver.handle(task, false));
        }
    }

    @Override
    public void broadcast(Stop stop) {
        requireNonNull(worker).stop(stop);
    }

    @Override
    public void echo(Report.Echo echo) {
        send(echo);
    }

    @Override
    public long depth() {
        return deliveries.size();
    }

    @Override
    public void send(Report report) {
        requireNonNull(coordinator).receive(report, () -> {});
    }

    @Override
    public void sendConfirmed(Report report) {
        send(report);
    }

    void close() {
        deliveries.clear();
        slots.shutdown();
    }
}
