package dev.fanfold.jobs.stream;

import dev.fanfold.api.Emitter;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Gathers lines into blocks, for a pipe or for the job's output. */
final class LineWriter {
    private final Sink sink;
    private final TextBuilder block = new TextBuilder();

    @FunctionalInterface
    private interface Sink {
        void write(Text block) throws IOException;
    }

    private LineWriter(Sink sink) {
        this.sink = sink;
    }

    static LineWriter to(OutputStream pipe) {
        return new LineWriter(block -> pipe.write(block.array(), block.offset(), block.length()));
    }

    static LineWriter to(Emitter<Text> output) {
        return new LineWriter(output::emit);
    }

    void write(Text line) throws IOException {
        block.append(line);
        endLine();
    }

    void write(Text key, Text separator, Text value) throws IOException {
        write(key, separator, value, 1);
    }

    /** Writes one line so many times. */
    void write(Text key, Text separator, Text value, int times) throws IOException {
        for (int left = times, written; left > 0; left -= written) {
            int start = block.length();
            int length = block.append(key)
                            .append(separator)
                            .append(value)
                            .appendByte('\n')
                            .length()
                    - start;
            written = 1;
            while (written < left && block.length() < Lines.BLOCK_BYTES) {
                int copies = Math.min(written, left - written);
                block.append(block.text().array(), start, copies * length);
                written += copies;
            }
            flushIfFull();
        }
    }

    /** Passes on a stream of lines however long they are, and ends the last one if the stream does not. */
    void copy(InputStream lines) throws IOException {
        if (copyBytes(lines) != '\n') {
            endLine();
        }
    }

    /** Passes on a stream as it is, and returns its last byte, or LF if it has none. */
    byte copyBytes(InputStream lines) throws IOException {
        flush();
        byte[] buffer = new byte[Lines.BLOCK_BYTES];
        Text read = new Text();
        byte last = '\n';
        for (int count; (count = lines.read(buffer)) >= 0; ) {
            if (count > 0) {
                sink.write(read.set(buffer, 0, count));
                last = buffer[count - 1];
            }
        }
        return last;
    }

    void flush() throws IOException {
        if (block.length() > 0) {
            sink.write(block.text());
            block.clear();
        }
    }

    private void endLine() throws IOException {
        block.appendByte('\n');
        flushIfFull();
    }

    private void flushIfFull() throws IOException {
        if (block.length() >= Lines.BLOCK_BYTES) {
            flush();
        }
    }
}
