package dev.fanfold.storage;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.nio.file.attribute.FileTime;
import java.util.Map;

/**
 * What tells one state of a file from every other, on any machine that mounts it: its size and its two times of change.
 * An inode number cannot, since a rewrite keeps it, ext4 gives it to the next new file, and each FUSE mount makes up its
 * own. The time of the inode's change is there because programs can set the other.
 */
public final class FileIdentity {
    /** The attributes that {@link #of} needs. */
    static final String ATTRIBUTES = "unix:size,lastModifiedTime,ctime";

    private static final char SEPARATOR = ':';

    private FileIdentity() {}

    static String of(Map<String, Object> attributes) {
        return Long.toString((Long) requireNonNull(attributes.get("size")))
                + SEPARATOR
                + micros(attributes, "lastModifiedTime")
                + SEPARATOR
                + micros(attributes, "ctime");
    }

    /** Returns when the file with this identity was last changed. */
    public static long changedMillis(String identity) {
        return Long.parseLong(identity, identity.lastIndexOf(SEPARATOR) + 1, identity.length(), 10) / 1000;
    }

    /** Returns the time of modification of the file with this identity. */
    public static FileTime modified(String identity) {
        return FileTime.from(Long.parseLong(identity.split(String.valueOf(SEPARATOR), -1)[1]), MICROSECONDS);
    }

    /** Finer units differ between releases of Java. */
    private static long micros(Map<String, Object> attributes, String time) {
        return ((FileTime) requireNonNull(attributes.get(time))).to(MICROSECONDS);
    }
}
