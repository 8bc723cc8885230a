package dev.fanfold.api.unstable;

import dev.fanfold.api.Emitter;
import dev.fanfold.api.InputFile;
import dev.fanfold.api.Text;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Keeps the result of each unit of a task's work, so that neither another attempt nor a resumed job does it again. */
@FunctionalInterface
public interface WorkUnits {
    /**
     * Does a unit's work, unless its result is kept. That result is what it emits, counts and leaves in a directory.
     *
     * @param file the input that it depends on, if any
     * @param details all else that it depends on, besides the job's options
     * @param files an empty directory, if the work leaves files
     * @param out takes what the work has emitted, and nothing unless it has succeeded
     * @return whether it has succeeded
     */
    boolean once(@Nullable InputFile file, Text details, @Nullable Path files, Emitter<Text> out, Work work)
            throws IOException, InterruptedException;

    /** One unit's work. */
    @FunctionalInterface
    interface Work {
        /** Emits bytes in any portions, and returns whether it has succeeded. */
        boolean run(Emitter<Text> out) throws IOException, InterruptedException;
    }
}
