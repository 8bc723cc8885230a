package dev.fanfold.coordinator.dashboard;

import dev.fanfold.page.Format;
import dev.fanfold.scheduler.RequestException;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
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
    static RequestException notFound(String message) {
        return new RequestException(RequestException.Reason.NOT_FOUND, message);
    }

    @ModelAttribute
    Format format() {
        return new Format(Instant.now());
    }

    @ExceptionHandler
    ModelAndView refused(RequestException refusal, HttpServletRequest request) {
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
