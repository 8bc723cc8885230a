package dev.fanfold.engine.input;

import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.engine.failure.TaskFailure;
import java.io.IOException;
import java.io.InputStream;

/** Finds line numbers for messages by reading a source again, so that reading records need not count them. */
final class LineCounter {
    /** Past this, a line number is not worth the wait. */
    private static final long MAX_OFFSET = 1L << 30;

    private final Source source;
    private long counted;
    private long lineFeeds;
    private long carriageReturns;

    LineCounter(Source source) {
        this.source = source;
    }

    /** Returns the line of an offset, counted from 1, or 0 if that is too far in. */
    long lineAt(long offset) {
        if (offset > MAX_OFFSET) {
            return 0;
        }
        if (offset < counted) {
            counted = 0;
            lineFeeds = 0;
            carriageReturns = 0;
        }
        byte[] buffer = new byte[1 << 16];
        try (InputStream in = source.open(counted, offset)) {
            for (int count; (count = in.read(buffer)) > 0; counted += count) {
                lineFeeds += Bytes.count(buffer, 0, count, (byte) '\n');
                carriageReturns += Bytes.count(buffer, 0, count, (byte) '\r');
            }
        } catch (IOException e) {
            throw TaskFailure.storage(e);
        }
        return 1 + (lineFeeds > 0 ? lineFeeds : carriageReturns);
    }
}
