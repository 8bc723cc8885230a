package dev.fanfold.engine.input;

import dev.fanfold.api.Split;
import dev.fanfold.api.unstable.read.Delimiter;
import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.api.unstable.read.SourceSplit;
import java.io.IOException;

/** Gives each piece of a file as one unread stream of lines. */
public final class SplitFormat implements Format<Split> {
    @Override
    public Content content() {
        return Content.BYTES;
    }

    @Override
    public boolean skippable() {
        return false;
    }

    @Override
    public long boundary(Source source, long position) throws IOException {
        return Delimiter.LF.boundary(source, position);
    }

    @Override
    public void read(Source source, long from, long to, Records<Split> records) throws Exception {
        records.accept(new Lines(source, from, to), Records.NO_OFFSET);
    }

    private record Lines(Source source, long start, long end) implements SourceSplit {}
}
