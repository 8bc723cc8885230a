package dev.fanfold.coordinator.leader;

import dev.fanfold.coordinator.store.JpaStateStore;
import dev.fanfold.runtime.coordinator.Coordinator;
import dev.fanfold.scheduler.RequestException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The coordinator and the store of the current term. Ask anew for each request, since a term may end at any time. */
@Component
public class ActiveCoordinator {
    private volatile @Nullable Term term;

    /** @throws RequestException if this process is a standby, or is starting or stopping */
    public Coordinator coordinator() {
        return require().coordinator();
    }

    /** @throws RequestException if this process is a standby, or is starting or stopping */
    public JpaStateStore store() {
        return require().store();
    }

    /** Returns the coordinator, unless this process is a standby. */
    public Optional<Coordinator> find() {
        return term().map(Term::coordinator);
    }

    Optional<Term> term() {
        return Optional.ofNullable(term);
    }

    void set(@Nullable Term next) {
        term = next;
    }

    private Term require() {
        return term().orElseThrow(
                        () -> new RequestException(
                                RequestException.Reason.UNAVAILABLE,
                                "This coordinator is not active: it is a standby, or it is starting or stopping. Try again, or ask the active one."));
    }
}
