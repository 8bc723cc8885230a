package dev.fanfold.coordinator.dashboard;

import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.runtime.coordinator.Coordinator;
import dev.fanfold.scheduler.status.KnownWorker;
import java.util.Comparator;
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The list of workers. */
@Controller
class WorkersPage {
    private static final int WORKERS_PER_PAGE = 100;

    /** The troubled come first, and the lost last, the latest of them first. */
    private static final Comparator<KnownWorker> ORDER = Comparator.comparing(
                    KnownWorker::lostAt, Comparator.nullsFirst(Comparator.reverseOrder()))
            .thenComparing(worker -> worker.presence() == KnownWorker.Presence.HEARD
                    && worker.status().problem() == null)
            .thenComparing(worker -> worker.status().id());

    private final ActiveCoordinator active;

    WorkersPage(ActiveCoordinator active) {
        this.active = active;
    }

    @GetMapping("/ui/workers")
    String workers(@RequestParam(defaultValue = "1") int page, Model model) {
        Coordinator coordinator = active.coordinator();
        List<KnownWorker> workers =
                coordinator.knownWorkers().stream().sorted(ORDER).toList();
        model.addAttribute("pager", Pager.of(page, WORKERS_PER_PAGE, workers))
                .addAttribute("connected", workers.stream().anyMatch(worker -> worker.lostAt() == null))
                .addAttribute("load", coordinator.load());
        return "workers";
    }
}
