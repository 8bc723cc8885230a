package dev.fanfold.api.unstable.read;

import dev.fanfold.api.InputFile;
import dev.fanfold.api.Text;
import java.io.IOException;
import java.io.InputStream;

/**
 * One open input file, after what its {@link Format.Content} asks for. A compressed or re-encoded file is never split;
 * its offsets count the decoded bytes, and its {@link #end} is {@link Long#MAX_VALUE}.
 */
public interface Source {
    InputFile file();

    /** Returns the offset of the first byte of content, which is past a byte order mark. */
    long start();

    long end();

    /** Returns whether the content is a Parquet file, whose bytes are then never decoded. */
    boolean isParquet();

    /** Returns whether a file's first bytes are those of a Parquet file. */
    static boolean startsParquet(Text head) {
        boolean marked = head.startsWith(Text.of("PAR1")) || head.startsWith(Text.of("PARE"));
        // A text may start with those letters too, but no control character such as Thrift's first field comes soon
        // after.
        for (int i = Integer.BYTES; marked && i < Math.min(head.length(), 2 * Long.BYTES); i++) {
            if ((head.byteAt(i) & 0xFF) < ' ' && "\t\r\n".indexOf(head.byteAt(i)) < 0) {
                return true;
            }
        }
        return false;
    }

    /** Returns the size over which a record fails the job; see {@link #tooLong}. */
    int maxRecordBytes();

    /**
     * Returns an unbuffered stream of the bytes from {@code from} up to {@code to} or the end. It may be called any
     * number of times. Reading checks for a cancel and reports activity.
     */
    InputStream open(long from, long to) throws IOException;

    /** Returns the file and line of an offset, for a message. It reads the file up to there. */
    String place(long offset);

    /** As {@link #place(long)}, for a record that its format has {@linkplain Format#describe named}. */
    default String place(String record) {
        return file() + ", " + record;
    }

    /** Returns the failure to throw for a record that starts at {@code offset} and passes the limit. */
    RuntimeException tooLong(long offset);
}
