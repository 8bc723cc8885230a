package dev.fanfold.coordinator.leader;

import dev.fanfold.cluster.watch.ProblemLog;
import dev.fanfold.coordinator.CoordinatorProperties;
import dev.fanfold.coordinator.store.Database;
import dev.fanfold.coordinator.store.DatabaseLock;
import java.sql.SQLException;
import java.util.OptionalInt;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Contends for the database lock, and keeps it. Nothing slow runs here, since a silent holder is replaced. */
@Component
class Election implements DisposableBean {
    private static final Logger log = LoggerFactory.getLogger(Election.class);

    private final ProblemLog problems = new ProblemLog(log);
    private final DatabaseLock lock;
    private volatile OptionalInt term = OptionalInt.empty();
    private boolean saidStandby;
    private boolean closed;

    Election(Database database, CoordinatorProperties properties) {
        lock = database.newLock(properties.takeoverAfter());
    }

    /** Returns the term that this process won, as far as it knows. */
    OptionalInt term() {
        return term;
    }

    @Scheduled(fixedDelay = 250)
    synchronized void contend() {
        if (closed) {
            return;
        }
        try {
            if (term.isEmpty()) {
                term = lock.tryAcquire();
            } else if (!lock.renew(term.getAsInt())) {
                log.warn("Another coordinator has taken the database lock.");
                term = OptionalInt.empty();
                lock.release();
            }
            if (term.isEmpty() && !saidStandby) {
                log.info("Another coordinator is active on this database. Waiting as a standby.");
            }
            saidStandby = term.isEmpty();
        } catch (SQLException | DataAccessException e) {
            problems.warn("The database lock cannot be checked", e);
        }
    }

    @Override
    public synchronized void destroy() {
        closed = true;
        lock.release();
    }
}
