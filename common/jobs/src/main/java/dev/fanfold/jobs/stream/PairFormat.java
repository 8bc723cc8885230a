package dev.fanfold.jobs.stream;

import dev.fanfold.api.Text;
import dev.fanfold.jobs.keys.Separator;
import java.io.IOException;
import java.io.InputStream;

/**
 * How a command's lines divide into key and value.
 *
 * @param verbatim whether a line must come out as it went in: only LF ends it, and its value keeps the separator
 */
record PairFormat(Separator separator, int keyFields, boolean verbatim) {
    /** Takes borrowed parts of a line. */
    @FunctionalInterface
    interface Receiver {
        void accept(Text line, Text key, Text value) throws IOException;
    }

    /** Reads a stream to its end. */
    void read(InputStream in, Origin origin, Receiver receiver) throws IOException {
        Lines lines = new Lines(in, !verbatim, origin);
        Text line = lines.line();
        Text key = new Text();
        Text value = new Text();
        int skipped = verbatim ? 0 : separator.length();
        while (lines.next()) {
            int keyEnd = separator.endOfFields(line, keyFields);
            key.set(line, 0, keyEnd);
            value.set(line, Math.min(keyEnd + skipped, line.length()), line.length());
            receiver.accept(line, key, value);
        }
    }
}
