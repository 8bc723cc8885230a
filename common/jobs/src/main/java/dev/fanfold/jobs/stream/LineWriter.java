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
        block.append(key);
        if (!separator.isEmpty()) {
            block.append(separator);
        }
        block.append(value);
        endLine();
    }

    /** Passes on a stream of lines however long they are, and ends the last one if the stream does not. */
    void copy(InputStream lines) throws IOException {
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
        if (last != '\n') {
            endLine();
        }
    }

    void flush() throws IOException {
        if (block.length() > 0) {
            sink.write(block.text());
            block.clear();
        }
    }

    private void endLine() throws IOException {
        if (block.appendByte('\n').length() >= Lines.BLOCK_BYTES) {
            flush();
        }
    }
}
