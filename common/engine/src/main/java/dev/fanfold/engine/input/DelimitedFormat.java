package dev.fanfold.engine.input;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.bytes.Utf8;
import dev.fanfold.api.unstable.read.BlockReader;
import dev.fanfold.api.unstable.read.Delimiter;
import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.api.unstable.read.Source;
import java.io.IOException;

/** A format whose records end at a {@link Delimiter}, lent as texts one by one or a block at a time. */
public final class DelimitedFormat implements Format<Text> {
    private final Delimiter delimiter;
    private final Content content;
    private final boolean wholeBlocks;
    private final BlockReader blocks;
    private final Text record = new Text();

    private DelimitedFormat(Delimiter delimiter, Content content, boolean wholeBlocks) {
        this.delimiter = delimiter;
        this.content = content;
        this.wholeBlocks = wholeBlocks;
        this.blocks = new BlockReader(delimiter);
    }

    public static Format<Text> lines() {
        return new DelimitedFormat(Delimiter.ANY_LINE_END, Content.CHARACTERS, false);
    }

    public static Format<Text> passages() {
        return new DelimitedFormat(Delimiter.NON_WORD, Content.CHARACTERS, true);
    }

    public static Format<Text> rawLines() {
        return new DelimitedFormat(Delimiter.LF, Content.BYTES, false);
    }

    public static Format<Text> rawBlocks() {
        return new DelimitedFormat(Delimiter.LF, Content.BYTES, true);
    }

    @Override
    public Content content() {
        return content;
    }

    @Override
    public boolean skippable() {
        return !wholeBlocks;
    }

    @Override
    public long boundary(Source source, long position) throws IOException {
        return delimiter.boundary(source, position);
    }

    @Override
    public void read(Source source, long from, long to, Records<Text> records) throws Exception {
        blocks.read(source, from, to, (bytes, length, offset) -> {
            int start = 0;
            for (int bad; content == Content.CHARACTERS && (bad = Utf8.firstInvalid(bytes, start, length)) >= 0; ) {
                // Seeing the bad byte too tells a lone CR before it from half of a CRLF.
                pass(bytes, start, Math.max(start, delimiter.lastEnd(bytes, start, bad + 1)), offset, records);
                records.reject(offset + bad, Utf8.describeInvalid(bytes[bad]));
                int next = delimiter.firstEnd(bytes, bad, length);
                start = next < 0 ? length : next;
            }
            pass(bytes, start, length, offset, records);
            return true;
        });
    }

    private void pass(byte[] bytes, int from, int to, long offset, Records<Text> records) throws Exception {
        if (!wholeBlocks) {
            passLines(bytes, from, to, offset, records);
        } else if (from < to) {
            records.accept(record.set(bytes, from, to - from), offset + from);
        }
    }

    private void passLines(byte[] bytes, int from, int to, long offset, Records<Text> records) throws Exception {
        byte otherEnd = (byte) (delimiter == Delimiter.LF ? '\n' : '\r');
        for (int start = from; start < to; ) {
            int found = Bytes.indexOfEither(bytes, start, to, (byte) '\n', otherEnd);
            int end = found < 0 ? to : found;
            boolean crlf = end + 1 < to && bytes[end] == '\r' && bytes[end + 1] == '\n';
            records.accept(record.set(bytes, start, end - start), offset + start);
            start = end + (crlf ? 2 : 1);
        }
    }
}
