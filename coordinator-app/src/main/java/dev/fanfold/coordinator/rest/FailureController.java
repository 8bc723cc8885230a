package dev.fanfold.coordinator.rest;

import dev.fanfold.coordinator.job.JobLogs;
import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.scheduler.status.Failure;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** What the status of a failed job only points to. */
@RestController
@Tag(name = "jobs")
class FailureController {
    private final ActiveCoordinator active;
    private final JobLogs logs;

    FailureController(ActiveCoordinator active, JobLogs logs) {
        this.active = active;
        this.logs = logs;
    }

    @GetMapping("/api/jobs/{id}/failure-log")
    @Operation(summary = "Read the log of the attempt that failed the job, which is empty if there is none")
    void log(@PathVariable String id, HttpServletResponse response) throws IOException {
        Failure failure = active.coordinator().status(id).failure();
        URI log = failure == null ? null : failure.log();
        response.setContentType("text/plain;charset=UTF-8");
        if (log != null) {
            response.getOutputStream().write(logs.read(log));
        }
    }
}
