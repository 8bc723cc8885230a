package dev.fanfold.coordinator.dashboard;

import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.runtime.coordinator.Coordinator;
import dev.fanfold.scheduler.status.WorkerStatus;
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

    private final ActiveCoordinator active;

    WorkersPage(ActiveCoordinator active) {
        this.active = active;
    }

    @GetMapping("/ui/workers")
    String workers(@RequestParam(defaultValue = "1") int page, Model model) {
        Coordinator coordinator = active.coordinator();
        List<WorkerStatus> troubledFirst = coordinator.workers().stream()
                .sorted(Comparator.comparing((WorkerStatus worker) -> worker.problem() == null)
                        .thenComparing(WorkerStatus::id))
                .toList();
        model.addAttribute("pager", Pager.of(page, WORKERS_PER_PAGE, troubledFirst))
                .addAttribute("load", coordinator.load());
        return "workers";
    }
}
