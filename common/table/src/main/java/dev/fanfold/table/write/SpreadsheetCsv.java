package dev.fanfold.table.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;

/**
 * Writes CSV for a person to open in a spreadsheet. A byte order mark tells it that the text is UTF-8, and a cell that
 * it would take for a formula gets a {@code '} before it.
 */
public final class SpreadsheetCsv implements Flushable {
    /** A spreadsheet may split at any usual delimiter, which would start a cell in the middle of a text. */
    private static final String NEEDS_QUOTES = "\",;|\t\r\n";

    private final Writer out;
    private final char delimiter;

    public SpreadsheetCsv(OutputStream stream, char delimiter) throws IOException {
        this.out = new BufferedWriter(new OutputStreamWriter(stream, UTF_8));
        this.delimiter = delimiter;
        out.write('\uFEFF');
    }

    public void write(List<String> cells) throws IOException {
        for (int i = 0; i < cells.size(); i++) {
            if (i > 0) {
                out.write(delimiter);
            }
            String cell = Formulas.looksLikeOne(cells.get(i)) ? "'" + cells.get(i) : cells.get(i);
            boolean quoted = needsQuotes(cell) || (cell.isEmpty() && cells.size() == 1);
            out.write(quoted ? '"' + cell.replace("\"", "\"\"") + '"' : cell);
        }
        out.write('\n');
    }

    private static boolean needsQuotes(String cell) {
        for (int i = 0; i < cell.length(); i++) {
            if (NEEDS_QUOTES.indexOf(cell.charAt(i)) >= 0) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }
}
