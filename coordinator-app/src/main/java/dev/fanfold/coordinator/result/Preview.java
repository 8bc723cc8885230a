package dev.fanfold.coordinator.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.runtime.Units;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * The start of a result or of one of its files: rows, text, or for binary data neither.
 *
 * @param names none for a table without a header
 * @param note says what was left out, if anything
 */
public record Preview(List<String> names, List<List<String>> rows, String text, String note) {
    public static final int MAX_ROWS = 100;
    static final int MAX_COLUMNS = 50;
    private static final int MAX_CELL_CHARS = 200;
    private static final int MAX_TEXT_BYTES = 32 << 10;
    private static final String REST = " Download it for the rest.";

    public boolean isTable() {
        return !names.isEmpty() || !rows.isEmpty();
    }

    /** Takes how many rows there are in all, or 0 if that is not known. */
    static Preview of(ResultTable table, long total) throws IOException {
        List<List<String>> rows = new ArrayList<>();
        int[] widest = {0};
        table.read(cells -> {
            widest[0] = Math.max(widest[0], cells.size());
            rows.add(shortened(cells));
            return rows.size() <= MAX_ROWS;
        });
        int columns = Math.max(widest[0], table.names().size());
        int width = Math.min(columns, MAX_COLUMNS);
        List<List<String>> shown = rows.stream()
                .limit(MAX_ROWS)
                .map(row -> ResultTable.padded(row, width))
                .toList();
        String note = Math.max(total, rows.size()) > shown.size()
                ? "This is the start: " + Units.number(shown.size())
                        + (total > 0 ? " of " + Units.count(total, "row") : " rows") + "." + REST
                : "This is all of it: " + Units.count(shown.size(), "row") + ".";
        return new Preview(
                table.names().isEmpty() ? List.of() : ResultTable.padded(shortened(table.names()), width),
                shown,
                "",
                columns > width
                        ? note.replace("This is all of it: ", "It has ") + " Only the first " + width + " of "
                                + Units.count(columns, "column") + " are shown."
                        : note);
    }

    private static List<String> shortened(List<String> cells) {
        return cells.stream()
                .limit(MAX_COLUMNS)
                .map(cell -> cell.codePointCount(0, cell.length()) <= MAX_CELL_CHARS
                        ? cell
                        : cell.substring(0, cell.offsetByCodePoints(0, MAX_CELL_CHARS)) + "…")
                .toList();
    }

    /** Takes how many records there are in all, or 0 if that is not known. */
    static Preview ofText(PartChecks checks, PartSeries parts, long total) throws IOException {
        ByteArrayOutputStream start = new ByteArrayOutputStream();
        long[] unread = {total};
        parts.visit(part -> {
            try (PartSource content = checks.open(part);
                    InputStream in = content.open(0, content.end())) {
                start.write(in.readNBytes(MAX_TEXT_BYTES + 1 - start.size()));
            }
            unread[0] -= part.records();
            return start.size() <= MAX_TEXT_BYTES
                    && start.toString(UTF_8).lines().count() <= MAX_ROWS;
        });
        String text = start.toString(UTF_8);
        if (isBinary(text)) {
            return new Preview(List.of(), List.of(), "", "This is binary data, and not text. Download it to read it.");
        }
        List<String> lines = text.lines().toList();
        boolean cut = start.size() > MAX_TEXT_BYTES || lines.size() > MAX_ROWS || unread[0] > 0;
        String note = cut
                ? "This is the start" + (total > 0 ? " of " + Units.count(total, "record") : "") + "." + REST
                : lines.isEmpty() ? "It is empty." : "This is all of it: " + Units.count(lines.size(), "line") + ".";
        return new Preview(
                List.of(), List.of(), String.join("\n", lines.subList(0, Math.min(lines.size(), MAX_ROWS))), note);
    }

    /** A text in another encoding has a few bytes that are not UTF-8, and binary data has many, or a NUL. */
    private static boolean isBinary(String text) {
        long odd = text.chars()
                .filter(next -> next == '\uFFFD' || (next < ' ' && "\t\n\f\r\033".indexOf(next) < 0))
                .count();
        return text.indexOf(0) >= 0 || odd > text.length() / 4;
    }
}
