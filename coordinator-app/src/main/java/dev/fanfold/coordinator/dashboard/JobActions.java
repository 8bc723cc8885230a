package dev.fanfold.coordinator.dashboard;

import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.scheduler.status.JobStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** Cancels and retries a job. */
@Controller
@RequestMapping("/ui/jobs/{id}")
class JobActions {
    private final ActiveCoordinator active;

    JobActions(ActiveCoordinator active) {
        this.active = active;
    }

    @PostMapping("/cancel")
    String cancel(@PathVariable String id) {
        return show(active.coordinator().cancel(id));
    }

    @PostMapping("/retry")
    String retry(@PathVariable String id) {
        return show(active.coordinator().retry(id));
    }

    static String show(JobStatus job) {
        return "redirect:/ui/jobs/" + job.id();
    }
}
