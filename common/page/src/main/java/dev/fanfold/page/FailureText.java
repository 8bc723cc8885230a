package dev.fanfold.page;

import dev.fanfold.api.unstable.TerminalCodes;
import dev.fanfold.scheduler.status.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A job's failure as its page words it: without colour codes, and with nothing twice.
 *
 * @param log the end of the failed attempt's log, without the lines that the message quotes
 * @param logIsCut whether the log has earlier lines
 */
public record FailureText(String message, @Nullable String trace, String log, boolean logIsCut) {
    /** Ends a line that the message quotes in part. */
    private static final String CUT = "...";

    public static FailureText of(Failure failure, String log, int maxLogLines) {
        String message = TerminalCodes.strip(failure.message());
        String trace = failure.trace();
        List<String> rest = unquoted(TerminalCodes.strip(log), message);
        int first = Math.max(0, rest.size() - maxLogLines);
        return new FailureText(
                message,
                trace == null ? null : TerminalCodes.strip(trace),
                String.join("\n", rest.subList(first, rest.size())).stripTrailing(),
                first > 0);
    }

    public FailureText reworded(UnaryOperator<String> wording) {
        return new FailureText(wording.apply(message), trace, log, logIsCut);
    }

    /** A message quotes a log's end, so each of its lines stands for the last line of the log that is like it. */
    private static List<String> unquoted(String log, String message) {
        List<String> rest = new ArrayList<>(log.lines().toList());
        for (String line : message.lines().map(String::strip).toList()) {
            for (int at = rest.size() - 1; at >= 0; at--) {
                if (quotes(line, rest.get(at).strip())) {
                    rest.remove(at);
                    break;
                }
            }
        }
        return rest;
    }

    private static boolean quotes(String line, String logged) {
        int kept = line.length() - CUT.length();
        return line.equals(logged) || (kept > 0 && line.endsWith(CUT) && logged.regionMatches(0, line, 0, kept));
    }
}
