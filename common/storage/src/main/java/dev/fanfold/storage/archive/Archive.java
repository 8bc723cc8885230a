package dev.fanfold.storage.archive;

import dev.fanfold.storage.HiddenNames;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.compression.DamagedDataException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An archive's members, in the order in which they are stored. Damage is a {@link DamagedDataException}, and a failure
 * of the storage below is passed on unchanged.
 */
public interface Archive extends Closeable {
    /** Archives go by their names, since a jar, a workbook and an e-book all start as a zip file does. */
    List<String> SUFFIXES = List.of(
            ".zip",
            ".tar",
            ".tar.gz",
            ".tgz",
            ".tar.bz2",
            ".tbz2",
            ".tbz",
            ".tar.xz",
            ".txz",
            ".tar.zst",
            ".tzst",
            ".tar.lz4");

    /**
     * Anything in an archive but a directory.
     *
     * @param path as {@link dev.fanfold.storage.TypedNames} has it, without a leading slash or {@code ./}
     * @param regular false for a link, a pipe or a device
     * @param offset where in the archive reading must start to reach it, which in a tar file is always 0
     */
    record Member(String path, boolean regular, long offset) {
        public Member {
            while (path.startsWith("/") || path.startsWith("./")) {
                path = path.substring(path.indexOf('/') + 1);
            }
        }

        /** Returns whether it is a file that a job reads, by the rules for a directory. */
        public boolean isInput(boolean hiddenToo) {
            return regular && (hiddenToo || !HiddenNames.isOnPath(path));
        }
    }

    static boolean isArchive(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        for (String suffix : SUFFIXES) {
            if (lower.endsWith(suffix)) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether an archive's members can be read without those before them. */
    static boolean isZip(String name) {
        return name.toLowerCase(Locale.ROOT).endsWith(".zip");
    }

    /**
     * Opens the archive in an object's first {@code size} bytes. Closing it leaves the object open.
     *
     * @param beforeRead is told the position of each read from the object
     */
    static Archive open(String name, ObjectReader object, long size, LongConsumer beforeRead) throws IOException {
        return new ExplainedArchive(isZip(name), new ObjectChannel(object, size, beforeRead));
    }

    /** Moves to the next member, or returns null once the archive has been checked to its end. */
    @Nullable
    Member next() throws IOException;

    /** Opens the content of the member that {@link #next} gave last. A zip file's is checked at its end. */
    InputStream content() throws IOException;
}
