package dev.fanfold.engine.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.api.UsageException;
import dev.fanfold.engine.failure.Failures;
import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.output.OutputNames;
import java.net.URI;
import java.util.regex.Pattern;

/** Keeps the names that a job chooses inside its output, apart from Fanfold's own, and short enough to be stored. */
final class Folders {
    private static final int MAX_NAME_BYTES = 255;
    private static final int MAX_KEY_BYTES = 1024;
    private static final int MAX_PATH_BYTES = 4095;

    /** Room in a path for the longest name of a part. */
    private static final int PART_NAME_BYTES = 64;

    /** Room in a path for the staging place, in which a file system's folders are made. */
    private static final int STAGING_BYTES = 128;

    private static final int SHOWN_CHARS = 80;
    private static final Pattern SUFFIX = Pattern.compile("|\\.[A-Za-z0-9.]{0,22}[A-Za-z0-9]");

    private Folders() {}

    /** Returns a folder of this output, percent-encoded. */
    static String encode(String folder, URI output) {
        if (folder.isEmpty()) {
            return folder;
        }
        if (!folder.endsWith("/")) {
            throw refusal(folder, "it does not end with a slash");
        }
        for (String name : folder.substring(0, folder.length() - 1).split("/", -1)) {
            checkName(folder, name);
        }
        byte[] bytes = folder.getBytes(UTF_8);
        int room = (Locations.isFile(output) ? MAX_PATH_BYTES - STAGING_BYTES : MAX_KEY_BYTES)
                - PART_NAME_BYTES
                - Locations.decode(output.getRawPath()).length;
        if (bytes.length > room) {
            throw tooLong(folder, bytes.length, "this output's paths have room for " + Math.max(0, room));
        }
        return Locations.encode(bytes);
    }

    static void checkSuffix(String suffix) {
        if (!SUFFIX.matcher(suffix).matches()) {
            throw new UsageException("A part's suffix is empty, or a dot and up to 23 letters, digits and dots,"
                    + " unlike '" + Failures.shorten(suffix, SHOWN_CHARS) + "'.");
        }
    }

    private static void checkName(String folder, String name) {
        if (name.isEmpty() || name.equals(".") || name.equals("..")) {
            throw refusal(folder, "it is not a plain path below the output");
        }
        if (name.indexOf('\0') >= 0 || !UTF_8.newEncoder().canEncode(name)) {
            throw refusal(folder, "it holds a character that no file's name can");
        }
        if (OutputNames.isTaken(name)) {
            throw refusal(folder, "Fanfold needs the name " + Failures.shorten(name, SHOWN_CHARS) + " itself");
        }
        int bytes = name.getBytes(UTF_8).length;
        if (bytes > MAX_NAME_BYTES) {
            throw tooLong(name, bytes, "a folder's name may have " + MAX_NAME_BYTES);
        }
    }

    private static UsageException refusal(String folder, String reason) {
        return new UsageException("The job cannot write to the folder '" + Failures.shorten(folder, SHOWN_CHARS)
                + "', because " + reason + ". Choose another name.");
    }

    private static TaskFailure tooLong(String name, int bytes, String limit) {
        return TaskFailure.badInput("The output folder '" + Failures.shorten(name, SHOWN_CHARS) + "' has " + bytes
                + " bytes, and " + limit + ". Name the folders by shorter values.");
    }
}
