package dev.fanfold.coordinator.dashboard;

import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.runtime.coordinator.Coordinator;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.WorkerStatus;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The way in, and the lists of jobs and workers. */
@Controller
class ClusterPages {
    private static final int JOBS_PER_PAGE = 25;
    private static final int WORKERS_PER_PAGE = 100;
    private static final List<JobState> FILTERS =
            List.of(JobState.QUEUED, JobState.RUNNING, JobState.SUCCEEDED, JobState.FAILED, JobState.CANCELLED);

    private final ActiveCoordinator active;

    ClusterPages(ActiveCoordinator active) {
        this.active = active;
    }

    @GetMapping({"/", "/ui", "/ui/"})
    String home() {
        return "redirect:" + DashboardSecurity.HOME;
    }

    @GetMapping(DashboardSecurity.SIGN_IN)
    String signIn(
            @RequestParam(required = false) @Nullable String next,
            @RequestParam(required = false) @Nullable String refused,
            Model model) {
        model.addAttribute("next", DashboardSecurity.pageOrHome(next)).addAttribute("refused", refused != null);
        return "sign-in";
    }

    @GetMapping(DashboardSecurity.HOME)
    String jobs(
            @RequestParam(required = false) @Nullable JobState state,
            @RequestParam(defaultValue = "1") int page,
            Model model) {
        Coordinator coordinator = active.coordinator();
        Pager<JobStatus> pager =
                Pager.read(page, JOBS_PER_PAGE, offset -> coordinator.jobs(state, offset, JOBS_PER_PAGE));
        model.addAttribute("pager", pager)
                .addAttribute("state", state)
                .addAttribute("states", FILTERS)
                .addAttribute("load", coordinator.load());
        return "jobs";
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
