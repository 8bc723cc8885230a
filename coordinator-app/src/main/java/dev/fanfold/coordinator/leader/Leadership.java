package dev.fanfold.coordinator.leader;

import dev.fanfold.cluster.amqp.Broker;
import dev.fanfold.cluster.amqp.BrokerTaskQueue;
import dev.fanfold.cluster.amqp.Subscription;
import dev.fanfold.cluster.amqp.Subscriptions;
import dev.fanfold.cluster.watch.ProblemLog;
import dev.fanfold.coordinator.CoordinatorProperties;
import dev.fanfold.coordinator.store.Database;
import dev.fanfold.coordinator.store.JpaStateStore;
import dev.fanfold.runtime.coordinator.Coordinator;
import dev.fanfold.runtime.coordinator.CoordinatorListener;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import java.time.Duration;
import java.util.OptionalInt;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Runs a coordinator while this process holds the database lock, and none while it does not. */
@Component
class Leadership implements SmartLifecycle {
    private static final Logger log = LoggerFactory.getLogger(Leadership.class);
    private static final Duration STOP_CONSUMING_TIMEOUT = Duration.ofSeconds(5);

    private final ProblemLog problems = new ProblemLog(log);
    private final Election election;
    private final ActiveCoordinator active;
    private final Database database;
    private final BrokerTaskQueue tasks;
    private final Subscriptions subscriptions;
    private final Storage storage;
    private final CoordinatorProperties properties;
    private final CoordinatorListener listener;
    private volatile boolean running;

    Leadership(
            Election election,
            ActiveCoordinator active,
            Database database,
            Broker broker,
            Subscriptions subscriptions,
            Storage storage,
            CoordinatorProperties properties,
            CoordinatorListener listener) {
        this.election = election;
        this.active = active;
        this.database = database;
        this.tasks = new BrokerTaskQueue(broker);
        this.subscriptions = subscriptions;
        this.storage = storage;
        this.properties = properties;
        this.listener = listener;
    }

    @Override
    public void start() {
        running = true;
        election.contend();
        followElection();
    }

    @Override
    public synchronized void stop() {
        running = false;
        active.term().ifPresent(this::end);
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Requeues attempts whose leases have run out, by way of the coordinator's inbox. */
    @Scheduled(fixedDelay = Coordinator.TICK_MILLIS)
    void checkLeases() {
        active.find().ifPresent(Coordinator::tick);
    }

    @Scheduled(fixedDelay = 100)
    synchronized void followElection() {
        OptionalInt won = election.term();
        active.term().filter(term -> !won.equals(OptionalInt.of(term.number()))).ifPresent(this::end);
        if (running && won.isPresent() && active.term().isEmpty()) {
            try {
                begin(won.getAsInt());
            } catch (RuntimeException e) {
                problems.warn("The coordinator cannot become active", e);
            }
        }
    }

    private void begin(int number) {
        JpaStateStore store = database.store(number);
        Coordinator coordinator = Coordinator.start(
                store,
                tasks,
                storage,
                properties.storageRoot(),
                properties.keptRoot(),
                properties.settings(),
                listener);
        try {
            Subscription reports =
                    subscriptions.reports(number, report -> coordinator.receive(report.message(), report.ack()));
            active.set(new Term(number, coordinator, store, reports));
        } catch (RuntimeException e) {
            coordinator.close();
            throw e;
        }
        log.info("Active in term {}, with storage at {}", number, Locations.display(properties.storageRoot()));
    }

    private void end(Term term) {
        active.set(null);
        term.reports().stop(STOP_CONSUMING_TIMEOUT);
        term.coordinator().close();
        log.info("Term {} has ended.", term.number());
    }
}
