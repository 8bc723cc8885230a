package dev.fanfold.coordinator.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.fanfold.api.unstable.TerminalCodes;
import java.util.List;

/**
 * As much of a log as a page shows.
 *
 * @param note says what was left out, if anything
 */
public record Excerpt(String text, String note) {

    /** Returns the end of a log, where the cause of a failure usually is. */
    static Excerpt endOf(byte[] log, int maxLines) {
        List<String> lines = TerminalCodes.strip(new String(log, UTF_8)).lines().toList();
        String text = lines.stream().skip(Math.max(0, lines.size() - maxLines)).collect(joining("\n"));
        return new Excerpt(
                text,
                lines.size() > maxLines
                        ? "These are the last " + maxLines + " lines. The task's page has the rest."
                        : "");
    }
}
