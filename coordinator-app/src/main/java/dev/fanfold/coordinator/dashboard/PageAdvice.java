package dev.fanfold.coordinator.dashboard;

import static java.util.Objects.requireNonNull;

import dev.fanfold.cluster.watch.ProblemLog;
import dev.fanfold.page.Format;
import dev.fanfold.scheduler.RequestException;
import dev.fanfold.storage.LocalFiles;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.annotation.Order;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.TransactionException;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.servlet.ModelAndView;

/** Gives every page its {@link Format}, and turns the failures that a reader can meet into pages. */
@ControllerAdvice(basePackageClasses = PageAdvice.class)
@Order(0)
class PageAdvice {
    private static final Logger log = LoggerFactory.getLogger(PageAdvice.class);

    private final ProblemLog problems = new ProblemLog(log);

    static RequestException notFound(String message) {
        return new RequestException(RequestException.Reason.NOT_FOUND, message);
    }

    @ModelAttribute
    Format format() {
        return new Format(Instant.now());
    }

    @ExceptionHandler
    ModelAndView refused(RequestException refusal, HttpServletRequest request, HttpServletResponse response) {
        abandonDownload(refusal, response);
        String message = Objects.requireNonNullElse(refusal.getMessage(), "");
        return switch (refusal.reason()) {
            case NOT_FOUND -> problem(HttpStatus.NOT_FOUND, "Not here", message, false);
            case CONFLICT -> problem(HttpStatus.CONFLICT, "That cannot be done", message, false);
            case BUSY -> problem(HttpStatus.TOO_MANY_REQUESTS, "The cluster is busy", message, false);
            case UNAVAILABLE -> unavailable(message, request);
        };
    }

    @ExceptionHandler({DataAccessException.class, TransactionException.class})
    ModelAndView databaseDown(HttpServletRequest request) {
        return unavailable("The coordinator cannot use its database.", request);
    }

    @ExceptionHandler
    ModelAndView malformed(MethodArgumentTypeMismatchException mismatch) {
        return problem(
                HttpStatus.BAD_REQUEST,
                "Not here",
                "The address has no usable value for '" + mismatch.getName() + "'.",
                false);
    }

    @ExceptionHandler({IOException.class, UncheckedIOException.class})
    ModelAndView unreadable(Exception failure, HttpServletResponse response) throws Exception {
        abandonDownload(failure, response);
        problems.warn("A page could not use the storage", failure);
        IOException cause =
                failure instanceof UncheckedIOException wrapped ? wrapped.getCause() : (IOException) failure;
        return problem(
                HttpStatus.INTERNAL_SERVER_ERROR,
                "A file cannot be used",
                LocalFiles.reason(requireNonNull(cause)),
                false);
    }

    /** Makes way for a page. Once bytes have been sent, only a broken connection can tell that they are not whole. */
    private static <E extends Exception> void abandonDownload(E failure, HttpServletResponse response) throws E {
        if (response.isCommitted()) {
            throw failure;
        }
        response.reset();
    }

    private static ModelAndView unavailable(String message, HttpServletRequest request) {
        return problem(
                HttpStatus.SERVICE_UNAVAILABLE,
                "Not available now",
                message,
                HttpMethod.GET.matches(request.getMethod()));
    }

    /** A page for a passing problem keeps asking for the one that was wanted. */
    private static ModelAndView problem(HttpStatus status, String heading, String message, boolean passing) {
        return new ModelAndView("problem", Map.of("heading", heading, "message", message, "passing", passing), status);
    }
}
