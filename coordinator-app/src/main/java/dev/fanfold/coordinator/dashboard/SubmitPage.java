package dev.fanfold.coordinator.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fanfold.api.UsageException;
import dev.fanfold.coordinator.CoordinatorProperties;
import dev.fanfold.coordinator.dashboard.form.Complaint;
import dev.fanfold.coordinator.dashboard.form.EarlierJob;
import dev.fanfold.coordinator.dashboard.form.FilledForm;
import dev.fanfold.coordinator.dashboard.form.FormUploads;
import dev.fanfold.coordinator.dashboard.form.JobForm;
import dev.fanfold.coordinator.dashboard.form.Variables;
import dev.fanfold.coordinator.job.JobRequest;
import dev.fanfold.coordinator.job.JobService;
import dev.fanfold.coordinator.job.SourceCompiler;
import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.runtime.coordinator.Submission;
import dev.fanfold.scheduler.RequestException;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.status.Failure;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.util.unit.DataSize;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.SessionAttribute;
import org.springframework.web.servlet.ModelAndView;

/** Submits a job, and shows its form again for as long as something in it is wrong. */
@Controller
@RequestMapping(SubmitPage.PATH)
class SubmitPage {
    static final String PATH = "/ui/submit";

    /** Spares a job that is over at once the detour through its live page. */
    private static final Duration BRIEF = Duration.ofMillis(500);

    private final JobService jobs;
    private final ActiveCoordinator active;
    private final FormUploads uploads;
    private final SourceCompiler compiler;
    private final DataSize uploadLimit;

    SubmitPage(
            JobService jobs,
            ActiveCoordinator active,
            FormUploads uploads,
            SourceCompiler compiler,
            CoordinatorProperties properties) {
        this.jobs = jobs;
        this.active = active;
        this.uploads = uploads;
        this.compiler = compiler;
        uploadLimit = properties.limits().uploadSize();
    }

    @GetMapping
    ModelAndView blank(@RequestParam(defaultValue = "wordcount") String job) {
        return page(form(job), Map.of(), null);
    }

    /** Fills the form from a stored job, and says why that one failed. */
    @GetMapping(params = "from")
    ModelAndView edit(@RequestParam String from) throws IOException {
        JobRow row = active.store().job(from).orElseThrow(() -> PageAdvice.notFound("There is no job " + from + "."));
        EarlierJob earlier = new EarlierJob(row.spec());
        Map<String, String> entered = earlier.entries();
        entered.put("from", from);
        entered.computeIfPresent("name", (field, name) -> freeName(name));
        Failure failure = row.status().failure();
        String cause = failure == null ? null : failure.message();
        try {
            uploads.requireKept(earlier.form(), entered);
        } catch (RefusedException gone) {
            cause = gone.getMessage();
        }
        return page(earlier.form(), entered, cause);
    }

    /** Shows the entries that were sent with a sign-in that had expired. */
    @GetMapping(params = DroppedForms.RESTORED)
    ModelAndView restore(
            @SessionAttribute(name = DroppedForms.RESTORED, required = false) @Nullable Map<String, String> saved) {
        Map<String, String> entered = requireNonNullElse(saved, Map.of());
        return page(form(entered.getOrDefault("job", "wordcount")), entered, null)
                .addObject("restored", saved != null);
    }

    /** The same entries from the same visit to the page are one job, so a double click does not start two. */
    @PostMapping
    ModelAndView submit(
            @RequestParam String job,
            @RequestParam UUID visit,
            @RequestParam(required = false) @Nullable String choose,
            HttpServletRequest http)
            throws IOException, ServletException {
        JobForm form = form(job);
        Map<String, String> variables = typedVariables(http.getSession(), visit);
        Map<String, String> entered = Variables.hide(form, entries(http), variables);
        try {
            uploads.store(form, http, entered);
            if (choose != null) {
                JobForm chosen = form(choose);
                return page(chosen, chosen.takeOver(form, entered), null);
            }
            uploads.requireKept(form, entered);
            JobRequest request = new FilledForm(form, entered, earlier(entered), variables).request(compiler);
            uploads.requireKept(requireNonNull(request.inputs()));
            Submission submission = submit(request, visit);
            jobs.awaitEnd(submission.job().id(), BRIEF);
            return new ModelAndView(JobActions.show(submission.job()) + "?" + BackToForm.SUBMITTED
                    + (submission.created() ? "" : "&earlier=true"));
        } catch (RefusedException | RequestException | UsageException refusal) {
            ModelAndView again = page(form, entered, refusal.getMessage());
            again.setStatus(HttpStatus.UNPROCESSABLE_CONTENT);
            return again;
        }
    }

    private Submission submit(JobRequest request, UUID visit) throws IOException {
        try {
            return jobs.submit(
                    request,
                    visit + "/" + UUID.nameUUIDFromBytes(request.toString().getBytes(UTF_8)));
        } catch (RequestException refusal) {
            if (refusal.reason() == RequestException.Reason.CONFLICT
                    && request.name() != null
                    && isTaken(request.name())) {
                throw new RefusedException("--name: " + refusal.getMessage());
            }
            throw refusal;
        }
    }

    /** Returns what a browser sent. The values of one name, such as the files that are kept, are on a line each. */
    static Map<String, String> entries(HttpServletRequest http) {
        Map<String, String> entered = new HashMap<>();
        http.getParameterMap().forEach((name, values) -> entered.put(name, String.join("\n", values)));
        return entered;
    }

    private @Nullable EarlierJob earlier(Map<String, String> entered) {
        String from = entered.getOrDefault("from", "");
        if (from.isEmpty()) {
            return null;
        }
        Optional<JobRow> row = active.store().job(from);
        if (row.isEmpty()) {
            entered.remove("from");
            throw new RefusedException(
                    "Job " + from
                            + " has been forgotten since, with whatever this form does not show. Submit again to run what it shows.");
        }
        return new EarlierJob(row.get().spec());
    }

    /** Under a name that is taken, nothing would run again. */
    private String freeName(String name) {
        String free = name;
        for (int number = 2; isTaken(free); number++) {
            free = name.replaceFirst(" \\(\\d+\\)$", "") + " (" + number + ")";
        }
        return free;
    }

    private boolean isTaken(String name) {
        return active.store().jobNamed(name).isPresent();
    }

    @SuppressWarnings("unchecked") // Nothing else sets this attribute.
    private static Map<String, String> typedVariables(HttpSession session, UUID visit) {
        String attribute = "variables/" + visit;
        if (session.getAttribute(attribute) == null) {
            session.setAttribute(attribute, new ConcurrentHashMap<String, String>());
        }
        return (Map<String, String>) session.getAttribute(attribute);
    }

    private static JobForm form(String job) {
        return JobForm.of(job).orElseThrow(() -> PageAdvice.notFound("There is no built-in job '" + job + "'."));
    }

    private ModelAndView page(JobForm form, Map<String, String> entered, @Nullable String cause) {
        Complaint complaint = cause == null ? null : Complaint.of(cause, form, entered);
        return new ModelAndView(
                        "submit",
                        Map.of(
                                "forms",
                                JobForm.ALL,
                                "form",
                                form,
                                "entered",
                                entered,
                                "visit",
                                entered.getOrDefault("visit", UUID.randomUUID().toString()),
                                "uploadLimit",
                                uploadLimit.toBytes(),
                                "marked",
                                complaint == null ? Set.of() : complaint.marked()))
                .addObject("complaint", complaint);
    }
}
