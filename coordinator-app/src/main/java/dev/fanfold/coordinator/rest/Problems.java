package dev.fanfold.coordinator.rest;

import dev.fanfold.cluster.watch.ProblemLog;
import dev.fanfold.coordinator.upload.TooLargeException;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.scheduler.RequestException;
import dev.fanfold.storage.LocalFiles;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.TransactionException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;
import org.springframework.web.servlet.resource.NoResourceFoundException;

/** Answers every failure as problem details whose {@code detail} is for the user. */
@RestControllerAdvice
@Order(Ordered.LOWEST_PRECEDENCE)
class Problems extends ResponseEntityExceptionHandler {
    private static final Logger log = LoggerFactory.getLogger(Problems.class);

    private final ProblemLog problems = new ProblemLog(log);

    @ExceptionHandler(Exception.class)
    ResponseEntity<ProblemDetail> answer(Exception failure, HttpServletResponse response) throws Exception {
        if (response.isCommitted()) {
            // Only a broken connection can still tell the client that the download is not whole.
            throw failure;
        }
        response.reset();
        ProblemDetail problem = describe(failure);
        HttpHeaders headers = new HttpHeaders();
        headers.setContentType(MediaType.APPLICATION_PROBLEM_JSON);
        if (Set.of(HttpStatus.SERVICE_UNAVAILABLE.value(), HttpStatus.TOO_MANY_REQUESTS.value())
                .contains(problem.getStatus())) {
            headers.set(HttpHeaders.RETRY_AFTER, "1");
        }
        return ResponseEntity.status(problem.getStatus()).headers(headers).body(problem);
    }

    @Override
    protected @Nullable ResponseEntity<Object> handleNoResourceFoundException(
            NoResourceFoundException failure, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        ProblemDetail problem =
                ProblemDetail.forStatusAndDetail(status, "There is no such route. /api/openapi.json lists them.");
        return handleExceptionInternal(failure, problem, headers, status, request);
    }

    private ProblemDetail describe(Exception failure) {
        if (failure instanceof RefusedException) {
            return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, failure.getMessage());
        }
        if (failure instanceof TooLargeException) {
            return ProblemDetail.forStatusAndDetail(HttpStatus.CONTENT_TOO_LARGE, failure.getMessage());
        }
        if (failure instanceof RequestException refusal) {
            return ProblemDetail.forStatusAndDetail(statusOf(refusal.reason()), failure.getMessage());
        }
        if (failure instanceof DataAccessException || failure instanceof TransactionException) {
            problems.warn("A request could not read the database", failure);
            return ProblemDetail.forStatusAndDetail(
                    HttpStatus.SERVICE_UNAVAILABLE, "The coordinator cannot use its database. Try again.");
        }
        if (failure instanceof IOException storage) {
            problems.warn("A transfer failed", failure);
            return ProblemDetail.forStatusAndDetail(
                    HttpStatus.INTERNAL_SERVER_ERROR, "The transfer failed: " + LocalFiles.reason(storage));
        }
        log.error("A request failed.", failure);
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.INTERNAL_SERVER_ERROR, "The coordinator met a fault of its own. Its log has the cause.");
    }

    private static HttpStatus statusOf(RequestException.Reason reason) {
        return switch (reason) {
            case NOT_FOUND -> HttpStatus.NOT_FOUND;
            case CONFLICT -> HttpStatus.CONFLICT;
            case BUSY -> HttpStatus.TOO_MANY_REQUESTS;
            case UNAVAILABLE -> HttpStatus.SERVICE_UNAVAILABLE;
        };
    }
}
