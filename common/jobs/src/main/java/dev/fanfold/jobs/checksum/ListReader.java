package dev.fanfold.jobs.checksum;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** Reads the lines of a checksum list that are neither blank nor comments, with one character to a byte. */
final class ListReader {
    /** Far more than a path can have. A longer line is cut here and marked, so that it reads as damaged. */
    private static final int MAX_LINE_BYTES = 64 << 10;

    private static final String UTF8_MARK = "\u00EF\u00BB\u00BF";

    private final Reader reader;
    private final boolean utf16;
    private final StringBuilder line = new StringBuilder();
    private long lineNumber;

    ListReader(InputStream list) throws IOException {
        InputStream in = new BufferedInputStream(list);
        in.mark(2);
        int mark = in.read() << 8 | in.read();
        in.reset();
        utf16 = mark == 0xFEFF || mark == 0xFFFE;
        reader = new BufferedReader(new InputStreamReader(in, utf16 ? UTF_16 : ISO_8859_1));
    }

    /** Returns the next line without its LF or CRLF, or null at the end. */
    @Nullable
    String next() throws IOException {
        while (readLine()) {
            String text = utf16 ? new String(line.toString().getBytes(UTF_8), ISO_8859_1) : line.toString();
            text = text.startsWith(UTF8_MARK) ? text.substring(UTF8_MARK.length()) : text;
            text = SumLine.withoutIndent(text.endsWith("\r") ? text.substring(0, text.length() - 1) : text);
            if (!text.isEmpty() && !text.startsWith("#")) {
                return text;
            }
        }
        return null;
    }

    /** Returns the number of the last line, counted from 1. */
    long lineNumber() {
        return lineNumber;
    }

    private boolean readLine() throws IOException {
        line.setLength(0);
        lineNumber++;
        for (int next; (next = reader.read()) != '\n'; ) {
            if (next < 0) {
                return !line.isEmpty();
            }
            if (line.length() <= MAX_LINE_BYTES) {
                line.append(line.length() < MAX_LINE_BYTES ? (char) next : '\0');
            }
        }
        return true;
    }
}
