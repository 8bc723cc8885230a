package dev.fanfold.coordinator.dashboard;

import static java.util.Objects.requireNonNull;

import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobStatus;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Leads whoever has just submitted a job back to its form, if it fails in a way that the form can mend. Only a worker
 * finds a missing input or column, however much later, and the job's live page follows the redirect then.
 */
@Component
class BackToForm implements HandlerInterceptor, WebMvcConfigurer {
    /** Marks the address of a job's page that a submission has led to. */
    static final String SUBMITTED = "submitted";

    private final ActiveCoordinator active;

    BackToForm(ActiveCoordinator active) {
        this.active = active;
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).addPathPatterns("/ui/jobs/*");
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws IOException {
        if (request.getParameter(SUBMITTED) == null) {
            return true;
        }
        JobStatus job = active.coordinator().status(requireNonNull(StringUtils.getFilename(request.getRequestURI())));
        Failure failure = job.failure();
        if (failure == null || !canMend(failure)) {
            return true;
        }
        response.sendRedirect(SubmitPage.PATH + "?from=" + job.id());
        return false;
    }

    private static boolean canMend(Failure failure) {
        return failure.kind() == FailureKind.USAGE || failure.kind() == FailureKind.BAD_INPUT;
    }
}
