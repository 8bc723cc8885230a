package dev.fanfold.protocol;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * One input argument.
 *
 * @param input the name that the job asks for it by, or {@link #MAIN}
 * @param path as typed: a file, a directory, a glob or an {@code s3://} URI; results name files by it
 * @param location where the bytes are when {@code path} is only a label, as for a copy of standard input
 */
public record InputSpec(String input, String path, @Nullable URI location) {
    public static final String MAIN = "";

    public static InputSpec of(String path) {
        return new InputSpec(MAIN, path, null);
    }
}
