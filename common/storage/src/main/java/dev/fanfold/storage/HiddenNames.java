package dev.fanfold.storage;

import java.util.Set;

/** The names that a job passes over, in directories and in archives, unless it reads hidden ones. */
public final class HiddenNames {
    /** What Fanfold, Hadoop, Hive and Spark keep beside the files of a result. None of it is data. */
    private static final Set<String> MARKER_FILES = Set.of("_SUCCESS", "_metadata", "_common_metadata");

    private static final Set<String> MARKER_DIRECTORIES = Set.of("_temporary", "_spark_metadata");

    private HiddenNames() {}

    /** Takes one name, percent-encoded or not. */
    public static boolean isHidden(String name, boolean directory) {
        if (name.startsWith(".")) {
            return !name.equals("..");
        }
        return directory
                ? MARKER_DIRECTORIES.contains(name)
                : MARKER_FILES.contains(name) || name.startsWith("_committed_") || name.startsWith("_started_");
    }

    /** Returns whether a file is hidden, or lies in a directory that is. */
    public static boolean isOnPath(String path) {
        String[] names = path.split("/", -1);
        for (int i = 0; i < names.length; i++) {
            if (isHidden(names[i], i < names.length - 1)) {
                return true;
            }
        }
        return false;
    }
}
