package dev.fanfold.coordinator.dashboard;

import static java.util.Objects.requireNonNullElse;

import dev.fanfold.coordinator.CoordinatorProperties;
import dev.fanfold.coordinator.dashboard.form.JobForm;
import dev.fanfold.coordinator.dashboard.form.Variables;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.util.StreamUtils;
import org.springframework.util.unit.DataSize;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.servlet.ModelAndView;

/**
 * Answers a form that came without a sign-in, or from an earlier one. It is never acted on. A job's entries come back in
 * their form, and until there is a session they travel in the sign-in page, so that strangers take no memory.
 */
@Controller
class DroppedForms {
    static final String RESTORED = "restored";

    private static final String PATH = "/ui/dropped";
    private static final String CARRIED = "carried.";
    private static final Pattern JOB_ACTION = Pattern.compile("(/ui/jobs/\\w+)/\\w+");

    private final DataSize requestLimit;
    private final DataSize uploadLimit;

    /** What a dropped form leaves: the page to go on from, and the entries to show there. */
    record Remains(String next, Map<String, String> entries, boolean wrongToken) {}

    DroppedForms(CoordinatorProperties properties) {
        requestLimit = properties.limits().requestSize();
        uploadLimit = properties.limits().uploadSize();
    }

    void drop(HttpServletRequest request, HttpServletResponse response) throws IOException, ServletException {
        Matcher action = JOB_ACTION.matcher(request.getRequestURI());
        if (request.getRequestURI().equals(SubmitPage.PATH)) {
            Map<String, String> entries = entries(request);
            show(new Remains(SubmitPage.PATH + "?" + RESTORED, entries, false), request, response);
        } else {
            show(
                    new Remains(action.matches() ? action.group(1) : DashboardSecurity.HOME, Map.of(), false),
                    request,
                    response);
        }
    }

    private Map<String, String> entries(HttpServletRequest request) throws IOException {
        long bytes = request.getContentLengthLong();
        if (bytes < 0 || bytes > requestLimit.toBytes()) {
            // Parsing would put a stranger's files on the disk, and a browser reads no answer until it has sent them.
            StreamUtils.copyRange(request.getInputStream(), OutputStream.nullOutputStream(), 0, uploadLimit.toBytes());
            return Map.of();
        }
        // Another site may not choose what the form shows.
        if (!requireNonNullElse(request.getHeader("Sec-Fetch-Site"), "same-origin")
                .equals("same-origin")) {
            return Map.of();
        }
        Map<String, String> entries = SubmitPage.entries(request);
        entries.keySet().removeAll(Set.of("_csrf", "visit"));
        return JobForm.of(entries.getOrDefault("job", ""))
                .map(form -> Variables.hide(form, entries, new HashMap<>()))
                .orElse(Map.of());
    }

    /** Returns the entries that a sign-in carries. */
    static Map<String, String> carriedBy(HttpServletRequest signIn) {
        return SubmitPage.entries(signIn).entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(CARRIED))
                .collect(Collectors.toMap(entry -> entry.getKey().substring(CARRIED.length()), Map.Entry::getValue));
    }

    static void keep(Map<String, String> entries, HttpServletRequest request) {
        request.getSession().setAttribute(RESTORED, entries.isEmpty() ? null : entries);
    }

    static void show(Remains remains, HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        request.setAttribute("remains", remains);
        request.getRequestDispatcher(PATH).forward(request, response);
    }

    @PostMapping(PATH)
    ModelAndView page(@RequestAttribute Remains remains, HttpServletRequest request) {
        boolean signedIn = request.getSession(false) != null;
        if (signedIn) {
            keep(remains.entries(), request);
        }
        return new ModelAndView(
                "sign-in",
                Map.of(
                        "next",
                        remains.next(),
                        "refused",
                        remains.wrongToken(),
                        "dropped",
                        true,
                        "signedIn",
                        signedIn,
                        "carried",
                        remains.entries(),
                        "prefix",
                        CARRIED),
                HttpStatus.FORBIDDEN);
    }
}
