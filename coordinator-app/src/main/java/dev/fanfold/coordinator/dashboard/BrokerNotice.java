package dev.fanfold.coordinator.dashboard;

import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.runtime.coordinator.Coordinator;
import java.time.Duration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Tells every page when nothing gets through the broker, since all that it shows of running work then stands still. */
@RestController
public class BrokerNotice {
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final ActiveCoordinator active;

    BrokerNotice(ActiveCoordinator active) {
        this.active = active;
    }

    /** Returns the notice, or nothing. The layout calls this, and a page that has no updates of its own fetches it. */
    @GetMapping(path = "/ui/notice", produces = "text/plain;charset=UTF-8")
    public String text() {
        return active.find()
                        .filter(Coordinator::ready)
                        .map(Coordinator::echoOverdue)
                        .filter(overdue -> overdue.compareTo(PATIENCE) >= 0)
                        .isPresent()
                ? "No message is getting through the broker. Jobs wait, and what is shown of tasks and workers may be out of date."
                : "";
    }
}
