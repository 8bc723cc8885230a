package dev.fanfold.storage;

/** The types of file that the attribute {@code unix:mode} tells apart. */
public final class FileMode {
    public static final int FIFO = 0010000;
    public static final int DIRECTORY = 0040000;
    public static final int REGULAR = 0100000;
    public static final int LINK = 0120000;

    private static final int TYPE_BITS = 0170000;

    private FileMode() {}

    public static int typeOf(int mode) {
        return mode & TYPE_BITS;
    }
}
