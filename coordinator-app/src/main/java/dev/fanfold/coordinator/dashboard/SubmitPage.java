package dev.fanfold.coordinator.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.coordinator.dashboard.form.JobForm;
import dev.fanfold.coordinator.job.JobRequest;
import dev.fanfold.coordinator.job.JobService;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.runtime.coordinator.Submission;
import dev.fanfold.scheduler.RequestException;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** Submits a built-in job. */
@Controller
@RequestMapping("/ui/submit")
class SubmitPage {
    private final JobService jobs;

    SubmitPage(JobService jobs) {
        this.jobs = jobs;
    }

    @GetMapping
    ModelAndView blank(@RequestParam(defaultValue = "wordcount") String job) {
        return page(form(job), UUID.randomUUID(), Map.of());
    }

    /** The same entries from the same visit to the page are one job, so a double click does not start two. */
    @PostMapping
    ModelAndView submit(@RequestParam String job, @RequestParam UUID visit, @RequestParam Map<String, String> entered)
            throws IOException {
        JobForm form = form(job);
        try {
            JobRequest request = form.request(entered);
            String key = visit + "/" + UUID.nameUUIDFromBytes(request.toString().getBytes(UTF_8));
            Submission submission = jobs.submit(request, key);
            return new ModelAndView(JobActions.show(submission.job()) + (submission.created() ? "" : "?earlier=true"));
        } catch (RefusedException | RequestException refusal) {
            ModelAndView again = page(form, visit, entered).addObject("refusal", refusal.getMessage());
            again.setStatus(HttpStatus.UNPROCESSABLE_CONTENT);
            return again;
        }
    }

    private static JobForm form(String job) {
        return JobForm.of(job).orElseThrow(() -> PageAdvice.notFound("There is no built-in job '" + job + "'."));
    }

    private static ModelAndView page(JobForm form, UUID visit, Map<String, String> entered) {
        return new ModelAndView(
                "submit", Map.of("forms", JobForm.ALL, "form", form, "visit", visit, "entered", entered));
    }
}
