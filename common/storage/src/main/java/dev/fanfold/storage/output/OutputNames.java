package dev.fanfold.storage.output;

import dev.fanfold.protocol.OutputSpec.Compression;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.LocalFiles;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The names of what Fanfold puts in and beside an output directory. */
public final class OutputNames {
    public static final String SUCCESS = "_SUCCESS";
    public static final String EXTRA_FILES = ".fanfold-files";

    static final String STAGING_PREFIX = LocalFiles.STAGING_PREFIX;
    public static final String ATTEMPTS = "attempts/";

    /** Stands in for the parts of a result that has none, since a commit tells by its files how far it has come. */
    static final String NO_PARTS = ".fanfold-empty";

    private static final String OWN_PREFIX = ".fanfold-";
    private static final int HADOOP_DIGITS = 5;
    private static final int PIECE_DIGITS = 4;
    private static final String COMPRESSED = "(\\.gz|\\.zst)?";
    private static final Pattern PLAIN_PART = Pattern.compile("(mr-out-\\d+|part-\\d{5,})" + COMPRESSED);
    private static final Pattern TABLE_PART_OR_PIECE =
            Pattern.compile("mr-out-\\d+(-\\d{4,})?(\\.csv|\\.tsv|\\.jsonl|\\.parquet)?" + COMPRESSED);

    private OutputNames() {}

    /** Returns the name of a task's only part, if that has no format's suffix. */
    public static String part(int task, int tasks, boolean hadoopNames, Compression compression) {
        return stem(task, tasks, hadoopNames) + compression.suffix();
    }

    /** Returns how the names of a task's parts start. All numbers have one width, so name order is task order. */
    public static String stem(int task, int tasks, boolean hadoopNames) {
        return hadoopNames ? "part-" + number(task, tasks, HADOOP_DIGITS) : "mr-out-" + number(task, tasks, 1);
    }

    /** Returns what follows the stem in the name of one of the pieces that a task wrote to one folder. */
    public static String piece(int index, int pieces) {
        return "-" + number(index, pieces, PIECE_DIGITS);
    }

    private static String number(int index, int count, int fewestDigits) {
        int width = Math.max(Integer.toString(count - 1).length(), fewestDigits);
        String number = Integer.toString(index);
        return "0".repeat(width - number.length()) + number;
    }

    /** Returns whether a directory of this name holds some job's unfinished output, and so is never input. */
    public static boolean isStaging(String name) {
        return name.startsWith(STAGING_PREFIX);
    }

    /** Returns whether a name is one by which {@link #isHalfCommitted} tells how far a commit has come. */
    public static boolean isMark(String name) {
        return name.equals(SUCCESS) || name.equals(EXTRA_FILES) || isStaging(name);
    }

    /** Returns whether an entry is a part with nothing in it. */
    public static boolean isEmptyPart(Entry entry) {
        return entry.size() == 0 && entry.kind() == Entry.Kind.FILE && isPart(entry.name());
    }

    /** Returns whether a folder could be taken for something of Fanfold's own, even where case is ignored. */
    public static boolean isTaken(String folderName) {
        String name = folderName.toLowerCase(Locale.ROOT);
        return name.startsWith(OWN_PREFIX) || name.equalsIgnoreCase(SUCCESS) || isPart(name);
    }

    /** Returns whether these are the entries of an output in an object store whose commit has begun and not ended. */
    public static boolean isHalfCommitted(List<Entry> entries) {
        boolean staging = false;
        boolean written = false;
        for (Entry entry : entries) {
            if (entry.name().equals(SUCCESS)) {
                return false;
            }
            staging |= isStaging(entry.name());
            written |= isPart(entry.name()) || entry.name().equals(EXTRA_FILES);
        }
        return staging && written;
    }

    /** Returns whether these could be the entries of a folder of an output: parts without a mark beside them. */
    public static boolean isFolder(List<Entry> entries) {
        return entries.stream().anyMatch(entry -> isPart(entry.name()))
                && entries.stream().noneMatch(entry -> entry.name().equals(SUCCESS));
    }

    /** Returns whether a name is one that no task may give to a file that it adds. */
    static boolean isReserved(String name) {
        return name.equals(SUCCESS)
                || name.equals(EXTRA_FILES)
                || name.equals(NO_PARTS)
                || PLAIN_PART.matcher(name).matches();
    }

    /** Returns whether a file is one that macOS leaves wherever its user has looked, and that holds nobody's data. */
    static boolean isFinders(Entry entry) {
        String name = entry.name().substring(entry.name().lastIndexOf('/') + 1);
        return entry.kind() == Entry.Kind.FILE && (name.equals(".DS_Store") || name.startsWith("._"));
    }

    /** Returns whether a path alone shows that a job wrote it. Whatever else a job writes is in {@link #EXTRA_FILES}. */
    static boolean isPart(String path) {
        return path.equals(NO_PARTS)
                || PLAIN_PART.matcher(path).matches()
                || TABLE_PART_OR_PIECE.matcher(path).matches();
    }
}
