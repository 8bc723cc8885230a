package dev.fanfold.coordinator.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.coordinator.dashboard.form.JobForm;
import dev.fanfold.coordinator.dashboard.form.Wording;
import dev.fanfold.coordinator.job.JobLogs;
import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.coordinator.result.Results;
import dev.fanfold.page.Fact;
import dev.fanfold.page.FailureText;
import dev.fanfold.page.chart.ChartCache;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The page of one job. */
@Controller
@RequestMapping("/ui/jobs/{id}")
class JobPages {

    private static final int FAILURE_LOG_LINES = 15;

    private final ActiveCoordinator active;
    private final ChartCache charts;
    private final JobLogs logs;
    private final Results results;

    JobPages(ActiveCoordinator active, ChartCache charts, JobLogs logs, Results results) {
        this.results = results;
        this.active = active;
        this.charts = charts;
        this.logs = logs;
    }

    @GetMapping
    String job(@PathVariable String id, @RequestParam(defaultValue = "false") boolean earlier, Model model) {
        JobStatus job = active.coordinator().status(id);
        Optional<JobSpec> spec = active.store().job(id).map(JobRow::spec);
        // Whoever reads this page takes its advice in the job's form.
        UnaryOperator<String> reword = text ->
                spec.map(asked -> Wording.ofAdvice(text, JobForm.of(asked))).orElse(text);
        Failure failure = job.failure();
        model.addAttribute("job", job)
                .addAttribute("earlier", earlier)
                .addAttribute("load", active.coordinator().load())
                .addAttribute("drawing", charts.view(job))
                .addAttribute("facts", spec.map(Fact::about).orElse(List.of()))
                .addAttribute("notes", job.notes().stream().map(reword).toList())
                .addAttribute("gone", job.state() == JobState.SUCCEEDED ? results.whyGone(job) : null)
                .addAttribute(
                        "cause",
                        failure == null
                                ? null
                                : FailureText.of(failure, log(failure), FAILURE_LOG_LINES)
                                        .reworded(reword));
        return "job";
    }

    private String log(Failure failure) {
        URI log = failure.log();
        return log == null ? "" : new String(logs.read(log), UTF_8);
    }
}
