package dev.fanfold.api.unstable.write;

import dev.fanfold.api.TextBuilder;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Where one task of the last stage writes. It may write to any folders of the output, to each only once and to one
 * at a time, and all of it joins the output in the job's commit. Methods throw the engine's own failures.
 *
 * <p>A {@code folder} is empty, or a relative path that ends with a slash. A {@code suffix} is empty or such as
 * {@code .csv}.
 */
public interface Parts {
    /** Returns whether the result goes to standard output, where the tasks' lines follow each other in no folder. */
    boolean isStream();

    /** Returns {@code --part-size}, or {@link Long#MAX_VALUE}. */
    long partBytes();

    /** Returns {@code --compress} in lower case, or nothing. */
    String compression();

    /** Starts a folder's text. It is compressed and cut into parts as the job asks, each under the header. */
    Lines lines(String folder, String suffix, @Nullable String header);

    /** Starts a folder's next part, for a format that compresses and cuts its files itself. */
    Binary binary(String folder, String suffix);

    /** Records that each end a line. */
    interface Lines {
        /** Returns the buffer to append the next record to. */
        TextBuilder buffer();

        /** Ends what was appended as a line. */
        void endLine();

        /** Ends what was appended as whole lines that have their line feeds. One text has either these or {@link #endLine}'s. */
        void endBlock();

        /** Gives the part that is being written, and those after it, another suffix. */
        void changeSuffix(String suffix);

        /** Stores what has been written. */
        void finish();
    }

    /** One file. */
    interface Binary {
        /** Returns the stream, which {@link #finish} closes. */
        OutputStream stream();

        /** Stores the file, which holds so many records. */
        void finish(long records);
    }
}
