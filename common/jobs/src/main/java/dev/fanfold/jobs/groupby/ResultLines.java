package dev.fanfold.jobs.groupby;

import dev.fanfold.table.write.Formulas;
import dev.fanfold.api.Counter;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Writes groups as lines of CSV, TSV or JSON. A line is borrowed until the next. */
final class ResultLines {
    private final List<Measure> measures;
    private final int keyColumns;
    private final List<String> titles;
    private final boolean json;
    private final boolean guarded;
    private final byte separator;
    private final Counter guardedKeys;

    /** What goes before each cell: a separator, and in JSON the field's name. */
    private final Text[] prefixes;

    private final TextBuilder line = new TextBuilder();
    private final TextBuilder key = new TextBuilder();

    ResultLines(Query query, Counter guardedKeys) {
        this.guardedKeys = guardedKeys;
        measures = query.measures();
        keyColumns = query.by().size();
        json = query.output() == Query.Output.JSONL;
        guarded = !query.rawKeys();
        separator = (byte) (query.output() == Query.Output.TSV ? '\t' : ',');
        titles = new ArrayList<>(query.by());
        for (Measure measure : measures) {
            String title = measure.title();
            while (titles.contains(title)) {
                title += "_";
            }
            titles.add(title);
        }
        prefixes = new Text[titles.size()];
        for (int i = 0; i < prefixes.length; i++) {
            line.clear();
            if (i > 0 || json) {
                line.appendByte(i > 0 ? separator : '{');
            }
            if (json) {
                appendJsonString(Text.of(titles.get(i)));
                line.append(':');
            }
            prefixes[i] = line.text().copy();
        }
    }

    String header() {
        line.clear();
        for (int i = 0; i < prefixes.length; i++) {
            line.append(prefixes[i]);
            appendCell(Text.of(titles.get(i)));
        }
        return line.toString();
    }

    Text line(Text group, Totals totals) {
        startLine(group);
        appendValues(totals, line);
        return line.text();
    }

    /** Takes the rest of the line as {@link #appendValues} wrote it. */
    Text line(Text group, Text values) {
        startLine(group);
        return line.append(values).text();
    }

    /** Appends all of a line that follows the keys. */
    void appendValues(Totals totals, TextBuilder out) {
        for (int i = 0; i < measures.size(); i++) {
            out.append(prefixes[keyColumns + i]);
            if (!totals.append(measures.get(i), out) && json) {
                out.append("null");
            }
        }
        if (json) {
            out.append('}');
        }
    }

    private void startLine(Text group) {
        if (json || !tryPlainKeys(group)) {
            writeKeys(group);
        }
    }

    /** Starts the line with keys that need no quotes, escapes or guard, and gives up at the first that may. */
    private boolean tryPlainKeys(Text group) {
        line.clear();
        byte[] bytes = group.array();
        int end = group.offset() + group.length();
        for (int from = group.offset(); ; ) {
            if (from < end && (bytes[from] == ' ' || Formulas.canStartWith(bytes[from] & 0xFF))) {
                return false;
            }
            int to = plainEnd(bytes, from, end);
            line.append(bytes, from, to - from);
            if (to == end || bytes[to] != GroupKeys.SEPARATOR) {
                return to == end;
            }
            line.appendByte(separator);
            from = to + 1;
        }
    }

    /** Returns the place of the first control character, quote or separator, or {@code end}. */
    private int plainEnd(byte[] bytes, int from, int end) {
        for (int at = from; ; at += Long.BYTES) {
            // Bytes past the end read as zeros, which count as control characters.
            long word = Bytes.getLong(bytes, at, end - at);
            long special = Bytes.matches(word & 0xE0 * Bytes.LOW_BITS, (byte) 0)
                    | Bytes.matches(word, (byte) '"')
                    | Bytes.matches(word, separator);
            if (special != 0) {
                return at + (Long.numberOfTrailingZeros(special) >>> 3);
            }
        }
    }

    private void writeKeys(Text group) {
        line.clear();
        for (int column = 0, at = 0; column < keyColumns; column++) {
            at = GroupKeys.readColumn(group, at, key.clear());
            line.append(prefixes[column]);
            if (json) {
                appendJsonString(key.text());
            } else if (appendCell(key.text())) {
                guardedKeys.increment();
            }
        }
    }

    /** Returns whether the cell had to be kept from running as a formula. */
    private boolean appendCell(Text cell) {
        boolean formula = guarded && Formulas.wouldRun(cell);
        boolean quoted = needsQuotes(cell);
        if (quoted) {
            line.append('"');
        }
        if (formula) {
            line.append('\'');
        }
        int from = 0;
        for (int quote; quoted && (quote = cell.indexOf((byte) '"', from)) >= 0; from = quote + 1) {
            line.append(cell.array(), cell.offset() + from, quote + 1 - from).append('"');
        }
        line.append(cell.array(), cell.offset() + from, cell.length() - from);
        if (quoted) {
            line.append('"');
        }
        return formula;
    }

    private boolean needsQuotes(Text cell) {
        byte[] bytes = cell.array();
        for (int i = cell.offset(), end = i + cell.length(); i < end; i++) {
            byte next = bytes[i];
            if (next <= ',' && (next == separator || next == '"' || next == '\n' || next == '\r' || next == '\t')) {
                return true;
            }
        }
        return false;
    }

    private void appendJsonString(Text text) {
        line.append('"');
        for (int i = 0; i < text.length(); i++) {
            byte next = text.byteAt(i);
            int shortEscape = "\"\\\n\r\t".indexOf(next);
            if (shortEscape >= 0) {
                line.append('\\').append("\"\\nrt".charAt(shortEscape));
            } else if (next >= 0 && next < ' ') {
                line.append("\\u00").append(HexFormat.of().toHexDigits(next));
            } else {
                line.appendByte(next);
            }
        }
        line.append('"');
    }
}
