package dev.fanfold.protocol;

import java.net.URI;

/**
 * A job's output directory.
 *
 * @param directory absolute; ends with a slash
 * @param overwrite whether an earlier job's output there may be replaced
 * @param allowEmpty whether an empty result may replace it
 */
public record OutputSpec(URI directory, boolean overwrite, boolean allowEmpty, Compression compression) {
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
