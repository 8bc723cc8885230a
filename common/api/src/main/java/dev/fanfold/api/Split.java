package dev.fanfold.api;

import java.io.IOException;
import java.io.InputStream;

/** The whole lines of one file that fall to one task. Valid only during the call that receives it. */
public interface Split {
    InputFile file();

    /** Returns the offset of the first line. */
    long start();

    /** Returns the offset past the last line, or {@link Long#MAX_VALUE} for a compressed or re-encoded file. */
    long end();

    /** Returns whether the split starts with the file's first line. */
    boolean isFirst();

    /** Opens the lines, unbuffered. Any thread may read the stream. */
    InputStream open() throws IOException;

    /** Opens the file from its first line, as for a header. */
    InputStream openFile() throws IOException;
}
