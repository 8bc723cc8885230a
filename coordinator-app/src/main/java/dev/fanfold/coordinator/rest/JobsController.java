package dev.fanfold.coordinator.rest;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.fanfold.coordinator.CoordinatorProperties;
import dev.fanfold.coordinator.job.JobRequest;
import dev.fanfold.coordinator.job.JobService;
import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.runtime.coordinator.Submission;
import dev.fanfold.runtime.store.AttemptFilter;
import dev.fanfold.scheduler.RequestException;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.WorkerStatus;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api")
@Tag(name = "jobs")
class JobsController {
    private final JobService jobs;
    private final ActiveCoordinator active;
    private final JobRequestReader requests;

    JobsController(JobService jobs, ActiveCoordinator active, CoordinatorProperties properties) {
        this.jobs = jobs;
        this.active = active;
        requests = new JobRequestReader(properties.limits().requestSize());
    }

    /** A job as the answer to its submission. */
    record Submitted(
            @JsonUnwrapped JobStatus job,

            @Schema(description = "True if nothing was started, since this earlier job holds the name")
            boolean earlier) {}

    @PostMapping("/jobs")
    @Operation(
            summary = "Submit a job",
            requestBody =
                    @io.swagger.v3.oas.annotations.parameters.RequestBody(
                            required = true,
                            content =
                                    @Content(
                                            mediaType = "application/json",
                                            schema = @Schema(implementation = JobRequest.class))))
    @ApiResponse(responseCode = "201", description = "The job is stored")
    @ApiResponse(responseCode = "200", description = "A job with this name or key was there already")
    ResponseEntity<Submitted> submit(
            @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String requestKey,
            HttpServletRequest http)
            throws IOException {
        Submission submission = jobs.submit(requests.read(http.getInputStream()), requestKey);
        return ResponseEntity.status(submission.created() ? HttpStatus.CREATED : HttpStatus.OK)
                .location(URI.create(
                        http.getContextPath() + "/api/jobs/" + submission.job().id()))
                .body(new Submitted(submission.job(), submission.earlier()));
    }

    @GetMapping("/jobs")
    @Operation(summary = "List jobs, newest first")
    Paged<JobStatus> list(
            @RequestParam(required = false) @Nullable JobState state,
            @Parameter(description = "A part of the name, or of the built-in job, script or class, in any letter case")
                    @RequestParam(defaultValue = "")
                    String name,
            @RequestParam(defaultValue = "0") int page,
            @RequestParam(defaultValue = "50") int size) {
        return Paged.fetch(page, size, offset -> jobs.list(state, name, offset, size));
    }

    @GetMapping("/jobs/{id}")
    @Operation(summary = "Read a job; with wait, as soon as it has ended and at the latest after that many seconds")
    JobStatus status(@PathVariable String id, @RequestParam(name = "wait", defaultValue = "0") double waitSeconds) {
        return jobs.awaitEnd(id, Duration.ofMillis(Math.max(0, Math.round(waitSeconds * 1000))));
    }

    @GetMapping("/jobs/{id}/spec")
    @Operation(summary = "Read what was submitted, with the defaults filled in")
    JobSpec spec(@PathVariable String id) {
        return active.store()
                .job(id)
                .orElseThrow(
                        () -> new RequestException(RequestException.Reason.NOT_FOUND, "There is no job " + id + "."))
                .spec();
    }

    @PostMapping("/jobs/{id}/cancel")
    @Operation(summary = "Cancel a job")
    JobStatus cancel(@PathVariable String id) {
        return active.coordinator().cancel(id);
    }

    @PostMapping("/jobs/{id}/retry")
    @Operation(summary = "Run a failed or cancelled job again, from its finished tasks if its input is unchanged")
    JobStatus retry(@PathVariable String id) {
        return active.coordinator().retry(id);
    }

    @GetMapping("/jobs/{id}/attempts")
    @Operation(summary = "List a job's attempts by stage, task and version")
    Paged<AttemptStatus> attempts(
            @PathVariable String id,
            @RequestParam(required = false) @Nullable Integer stage,
            @RequestParam(defaultValue = "ALL") AttemptFilter filter,
            @RequestParam(defaultValue = "0") int page,
            @RequestParam(defaultValue = "50") int size) {
        JobStatus job = active.coordinator().status(id);
        return Paged.fetch(page, size, offset -> active.store().attempts(job.id(), stage, filter, offset, size));
    }

    @GetMapping("/workers")
    @Operation(summary = "List the workers that were heard from within one lease")
    List<WorkerStatus> workers() {
        return active.coordinator().workers();
    }
}
