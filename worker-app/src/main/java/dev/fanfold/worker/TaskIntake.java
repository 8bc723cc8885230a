package dev.fanfold.worker;

import static java.util.Objects.requireNonNull;

import dev.fanfold.cluster.amqp.Broker;
import dev.fanfold.cluster.amqp.Delivery;
import dev.fanfold.cluster.amqp.Subscription;
import dev.fanfold.cluster.amqp.Subscriptions;
import dev.fanfold.cluster.startup.ProcessExit;
import dev.fanfold.protocol.message.TaskMessage;
import dev.fanfold.runtime.worker.Watchdog;
import dev.fanfold.runtime.worker.Worker;
import dev.fanfold.storage.Storage;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Consumes tasks while the storage check passes, ends an idle or unfit process, and drains the worker when it ends. */
@Component
class TaskIntake implements SmartLifecycle {
    private static final Logger log = LoggerFactory.getLogger(TaskIntake.class);

    /** How long to wait, after the last report, for its task's message to be acknowledged. */
    private static final Duration ACK_TIMEOUT = Duration.ofSeconds(2);

    private static final String DEAF = "Not every slot is consuming tasks.";

    /** Consumers come back within a second of the broker, so those that are missing for this long have died. */
    private static final int MAX_DEAF_SECONDS = 20;

    private final Worker worker;
    private final Broker broker;
    private final WorkerId id;
    private final Subscriptions subscriptions;
    private final StorageCheck storage;
    private final WorkerProperties properties;
    private final ProcessExit exit;

    private volatile boolean running;
    private volatile Optional<String> problem = Optional.of(StorageCheck.NO_COORDINATOR);
    private volatile @Nullable Subscription broadcasts;
    private volatile @Nullable Subscription slots;

    private int deafSeconds;
    private boolean ready;

    /** Completes once the slots that were last stopped have finished their tasks. */
    private CompletableFuture<?> stoppedSlots = CompletableFuture.completedFuture(null);

    TaskIntake(
            Worker worker,
            Broker broker,
            WorkerId id,
            Subscriptions subscriptions,
            Storage storage,
            WorkerProperties properties,
            ProcessExit exit) {
        this.worker = worker;
        this.broker = broker;
        this.id = id;
        this.subscriptions = subscriptions;
        this.storage = new StorageCheck(storage, id.value());
        this.properties = properties;
        this.exit = exit;
    }

    @Override
    public void start() {
        log.info("Worker {} has {} slots, and is waiting for a coordinator.", id.value(), properties.slots());
        Watchdog.guard(worker);
        worker.setProblem(StorageCheck.NO_COORDINATOR);
        broadcasts = subscriptions.broadcasts(id.value(), worker::stop, storage::hear, worker::hear);
        worker.start();
        running = true;
    }

    @Override
    public void stop() {
        CompletableFuture<?> acknowledged;
        synchronized (this) {
            running = false;
            stopSlots();
            acknowledged = stoppedSlots;
        }
        log.info("Draining: taking no more tasks, and finishing {}.", worker.running());
        worker.drain(properties.worker().drainTimeout());
        acknowledged
                .completeOnTimeout(null, ACK_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        requireNonNull(broadcasts).stop(ACK_TIMEOUT);
        log.info("Drained.");
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    Optional<String> storageProblem() {
        return problem;
    }

    Optional<String> listeningProblem() {
        return Stream.of(broadcasts, slots).allMatch(consumers -> consumers != null && consumers.isListening())
                ? Optional.empty()
                : Optional.of(DEAF);
    }

    @Scheduled(fixedDelay = 50)
    void followStorage() {
        Optional<String> found = storage.check();
        boolean becameReady;
        synchronized (this) {
            if (!running) {
                return;
            }
            if (found.isPresent()) {
                stopSlots();
            } else if (slots == null && stoppedSlots.isDone()) {
                slots = subscriptions.tasks(properties.slots(), this::run);
                log.info("Taking tasks.");
            }
            if (!found.equals(problem)) {
                found.ifPresent(why -> log.warn("This worker takes no tasks. {}", why));
                problem = found;
            }
            Optional<String> hindrance = found.or(this::listeningProblem);
            worker.setProblem(hindrance.orElse(null));
            becameReady = !ready && hindrance.isEmpty();
            ready = hindrance.isEmpty();
        }
        if (becameReady) {
            worker.sendHeartbeat();
        }
    }

    @Scheduled(fixedDelay = 1000)
    void exitWhenUnfit() {
        boolean deaf = problem.isEmpty()
                && listeningProblem().isPresent()
                && broker.problem().isEmpty();
        deafSeconds = deaf ? deafSeconds + 1 : 0;
        Optional<String> why = deafSeconds > MAX_DEAF_SECONDS ? Optional.of(DEAF) : worker.checkLeftovers();
        if (running && why.isPresent() && exit.requested().isEmpty()) {
            log.error("{} Exiting with status {}, to be restarted.", why.get(), Watchdog.UNFIT_STATUS);
            exit.request(Watchdog.UNFIT_STATUS);
        }
    }

    @Scheduled(fixedDelay = 250)
    void exitWhenIdle() {
        Duration limit = properties.worker().exitWhenIdle();
        if (running
                && limit != null
                && exit.requested().isEmpty()
                && worker.idleFor().compareTo(limit) >= 0) {
            log.info("Idle for {} s, so exiting.", limit.toSeconds());
            exit.request(0);
        }
    }

    private void run(Delivery<TaskMessage> task) {
        worker.handle(task.message(), task.redelivered());
        task.ack().run();
    }

    private void stopSlots() {
        Subscription current = slots;
        if (current != null) {
            stoppedSlots = current.stop();
            slots = null;
        }
    }
}
