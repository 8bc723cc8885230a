package dev.fanfold.jobs.command;

import dev.fanfold.api.Plan;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.TerminalCodes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Reads a command's standard error: counters and status as Hadoop Streaming defines them, and the rest as its log. */
final class StandardError {
    private static final String COUNTER = "reporter:counter:";
    private static final String STATUS = "reporter:status:";
    private static final String BASH_LOCALE_WARNING = ": warning: setlocale: ";
    private static final int TAIL_LINES = 12;
    private static final int TAIL_LINE_CHARS = 300;

    private final Plan plan;
    private final Secrets secrets;
    private final Deque<String> tail = new ArrayDeque<>();
    private String status = "";

    StandardError(Plan plan, Secrets secrets) {
        this.plan = plan;
        this.secrets = secrets;
    }

    /** Returns the last lines that were not reports. */
    List<String> tail() {
        return List.copyOf(tail);
    }

    /** Returns the last status that the command reported, or nothing. */
    String status() {
        return status;
    }

    /** Takes one line. */
    void accept(String line) {
        if (line.startsWith(STATUS)) {
            status = printable(secrets.hide(line.substring(STATUS.length())).strip());
            plan.task().keepAlive();
            plan.task().log("status: " + status + "\n");
        } else if (line.startsWith(COUNTER) && tryCount(line.substring(COUNTER.length()))) {
            plan.task().keepAlive();
        } else if (!line.contains(BASH_LOCALE_WARNING)) {
            String shown = secrets.hide(line);
            plan.task().log(shown + "\n");
            Hooks.of(plan).onlooker().commandSaid(shown);
            if (tail.size() == TAIL_LINES) {
                tail.removeFirst();
            }
            tail.addLast(printable(shown));
        }
    }

    private boolean tryCount(String report) {
        String[] parts = report.split(",", -1);
        if (parts.length != 3) {
            return false;
        }
        long amount;
        try {
            amount = Long.parseLong(parts[2].strip());
        } catch (NumberFormatException e) {
            return false;
        }
        plan.counter(parts[0].strip() + "." + parts[1]).add(amount);
        return true;
    }

    /** Keeps a line short, and unable to steer the terminal that shows it. */
    private static String printable(String coloured) {
        String line = TerminalCodes.strip(coloured);
        String start = line.length() <= TAIL_LINE_CHARS ? line : line.substring(0, TAIL_LINE_CHARS) + "...";
        char[] characters = start.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            if (Character.isISOControl(characters[i]) && characters[i] != '\t') {
                characters[i] = '?';
            }
        }
        return new String(characters);
    }
}
