package dev.fanfold.coordinator.dashboard;

import dev.fanfold.coordinator.job.JobService;
import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The way in, and the list of jobs. */
@Controller
class ClusterPages {
    private static final int JOBS_PER_PAGE = 25;

    private static final List<JobState> FILTERS =
            List.of(JobState.QUEUED, JobState.RUNNING, JobState.SUCCEEDED, JobState.FAILED, JobState.CANCELLED);

    private final ActiveCoordinator active;

    private final JobService jobs;

    ClusterPages(ActiveCoordinator active, JobService jobs) {
        this.jobs = jobs;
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
            @RequestParam(defaultValue = "") String name,
            @RequestParam(defaultValue = "1") int page,
            Model model) {

        Pager<JobStatus> pager =
                Pager.read(page, JOBS_PER_PAGE, offset -> jobs.list(state, name, offset, JOBS_PER_PAGE));
        model.addAttribute("pager", pager)
                .addAttribute("state", state)
                .addAttribute("name", name.strip())
                .addAttribute("states", FILTERS)
                .addAttribute("load", active.coordinator().load());
        return "jobs";
    }
}
