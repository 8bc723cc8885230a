package dev.fanfold.coordinator.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.api.unstable.TerminalCodes;
import dev.fanfold.coordinator.job.JobLogs;
import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.runtime.store.AttemptFilter;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** A job's attempts, and each of its tasks. */
@Controller
@RequestMapping("/ui/jobs/{id}")
class TaskPages {
    private static final int ATTEMPTS_PER_PAGE = 50;

    private static final int VERSIONS_PER_PAGE = 10;

    private final ActiveCoordinator active;
    private final JobLogs logs;

    TaskPages(ActiveCoordinator active, JobLogs logs) {
        this.active = active;
        this.logs = logs;
    }

    @GetMapping("/attempts")
    String attempts(
            @PathVariable String id,
            @RequestParam(required = false) @Nullable Integer stage,
            @RequestParam(defaultValue = "ALL") AttemptFilter only,
            @RequestParam(defaultValue = "1") int page,
            Model model) {
        JobStatus job = active.coordinator().status(id);
        model.addAttribute("job", job)
                .addAttribute("live", mayChange(job))
                .addAttribute("stage", stage)
                .addAttribute("only", only)
                .addAttribute("filters", AttemptFilter.values())
                .addAttribute(
                        "pager",
                        Pager.read(
                                page,
                                ATTEMPTS_PER_PAGE,
                                offset -> active.store().attempts(id, stage, only, offset, ATTEMPTS_PER_PAGE)));
        return "attempts";
    }

    @GetMapping("/tasks/{stage}/{task}")
    String task(
            @PathVariable String id,
            @PathVariable int stage,
            @PathVariable int task,
            @RequestParam(defaultValue = "1") int page,
            Model model) {
        JobStatus job = active.coordinator().status(id);
        List<AttemptStatus> newestFirst = active.store().attemptsOfTasks(id, stage, task, task + 1).stream()
                .sorted(Comparator.comparingInt(attempt -> -attempt.id().version()))
                .toList();
        if (newestFirst.isEmpty()) {
            throw PageAdvice.notFound("Job " + id + " has no attempt of task " + task + " in stage " + stage + ".");
        }
        Pager<AttemptStatus> pager = Pager.of(page, VERSIONS_PER_PAGE, newestFirst);
        model.addAttribute("job", job)
                .addAttribute("pager", pager)
                .addAttribute("cards", pager.items().stream().map(this::card).toList())
                .addAttribute("live", mayChange(job));
        return "task";
    }

    /**
     * What a task's page shows of one attempt.
     *
     * @param activity given while it runs
     */
    public record Card(
            AttemptStatus attempt,
            Report.@Nullable Held activity,
            @Nullable String inputs,
            @Nullable String log) {}

    private Card card(AttemptStatus attempt) {
        Report.Held activity = attempt.state().live()
                ? active.coordinator().activity(attempt.id()).orElse(null)
                : null;
        return activity == null
                ? new Card(attempt, null, null, read(attempt.log()))
                : new Card(attempt, activity, read(activity.inputs()), read(activity.log()));
    }

    private @Nullable String read(@Nullable URI text) {
        return text == null
                ? null
                : TerminalCodes.strip(new String(logs.read(text), UTF_8)).stripTrailing();
    }

    /** A job that has failed or was cancelled may be retried. */
    private static boolean mayChange(JobStatus job) {
        return job.state() != JobState.SUCCEEDED;
    }
}
