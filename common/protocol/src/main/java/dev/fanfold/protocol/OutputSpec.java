package dev.fanfold.protocol;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * A job's output directory.
 *
 * @param directory absolute; ends with a slash
 * @param overwrite whether an earlier job's output there may be replaced
 * @param allowEmpty whether an empty result may replace it
 * @param partBytes about how many stored bytes a part may have; null if parts are not cut
 */
public record OutputSpec(
        URI directory,
        boolean overwrite,
        boolean allowEmpty,
        Compression compression,
        @Nullable Long partBytes) {
    /** Makes one whose parts are not cut. */
    public OutputSpec(URI directory, boolean overwrite, boolean allowEmpty, Compression compression) {
        this(directory, overwrite, allowEmpty, compression, null);
    }

    /** How the parts are compressed. */
    public enum Compression {
        NONE(""),
        GZIP(".gz"),
        ZSTD(".zst");

        private final String suffix;

        Compression(String suffix) {
            this.suffix = suffix;
        }

        public String suffix() {
            return suffix;
        }
    }
}
