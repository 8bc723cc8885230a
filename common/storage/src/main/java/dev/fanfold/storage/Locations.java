package dev.fanfold.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Converts between names, URIs and paths without losing a byte. A file's name need not be text in any encoding, so
 * {@link Path#toString} may lose it, as may {@link Path#of(URI)} after {@link URI#resolve}; use these methods instead.
 */
public final class Locations {
    private static final String FILE_ROOT = "file:///";
    private static final String S3_ROOT = "s3://";
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private Locations() {}

    /** Returns where a typed path is: an {@code s3://} URI, an absolute path, or one relative to the directory. */
    public static URI resolve(URI directory, String path) {
        return resolve(directory, TypedNames.toBytes(path));
    }

    /** As {@link #resolve(URI, String)}, for a name's true bytes. {@code ..} is kept, since it may follow a link. */
    public static URI resolve(URI directory, byte[] name) {
        String encoded = encode(name);
        if (encoded.startsWith(S3_ROOT)) {
            return URI.create(encoded.indexOf('/', S3_ROOT.length()) < 0 ? encoded + '/' : encoded);
        }
        if (encoded.startsWith("/")) {
            return URI.create("file://" + encoded);
        }
        return child(directory, encoded);
    }

    /** Appends a relative path that is already {@linkplain #encode encoded}. */
    public static URI child(URI directory, String encodedPath) {
        return URI.create(asDirectory(directory) + encodedPath);
    }

    /** Returns the location with a slash at its end. */
    public static URI asDirectory(URI location) {
        return location.toString().endsWith("/") ? location : URI.create(location + "/");
    }

    public static boolean isFile(URI location) {
        return "file".equals(location.getScheme());
    }

    /** Returns whether a typed path means the same in every directory. */
    public static boolean isAbsolute(String path) {
        return path.startsWith("/") || path.startsWith(S3_ROOT);
    }

    /** Returns the path of a {@code file:} URI. */
    public static Path toPath(URI file) {
        String text = file.toASCIIString();
        if (text.startsWith(FILE_ROOT)) {
            return Path.of(text.length() == file.toString().length() ? file : URI.create(text));
        }
        // Only the form with three slashes is decoded as bytes, whatever the locale.
        return Path.of(text.startsWith("file://") ? file : URI.create("file://" + text.substring("file:".length())));
    }

    /** Returns a location as a user would type it, for messages. */
    public static String display(URI location) {
        String text = isFile(location) ? location.getRawPath() : location.toString();
        boolean slash = text.length() > 1 && text.endsWith("/");
        return display(slash ? text.substring(0, text.length() - 1) : text);
    }

    /** Returns an {@linkplain #encode encoded} name as text, for messages. */
    public static String display(String encoded) {
        return new String(decode(encoded), UTF_8);
    }

    /** Percent-encodes each byte that is not plain in a URI's path. Slashes stay. */
    public static String encode(byte[] name) {
        int plain = 0;
        while (plain < name.length && isPlain(name[plain])) {
            plain++;
        }
        if (plain == name.length) {
            return new String(name, ISO_8859_1);
        }
        StringBuilder encoded = new StringBuilder(name.length + 16);
        for (byte next : name) {
            if (isPlain(next)) {
                encoded.append((char) next);
            } else {
                HEX.toHexDigits(encoded.append('%'), next);
            }
        }
        return encoded.toString();
    }

    /** Returns the bytes of a percent-encoded name, such as {@code ListedFile.name}. */
    public static byte[] decode(String encoded) {
        byte[] bytes = encoded.getBytes(UTF_8);
        if (encoded.indexOf('%') < 0) {
            return bytes;
        }
        int length = 0;
        for (int at = 0; at < bytes.length; length++) {
            if (bytes[at] == '%') {
                int high = HexFormat.fromHexDigit(bytes[at + 1]);
                bytes[length] = (byte) (high << 4 | HexFormat.fromHexDigit(bytes[at + 2]));
                at += 3;
            } else {
                bytes[length] = bytes[at++];
            }
        }
        return Arrays.copyOf(bytes, length);
    }

    /** Returns whether a character stands for itself in an encoded name. */
    static boolean isPlain(int character) {
        return (character >= 'a' && character <= 'z')
                || (character >= '-' && character <= ':')
                || (character >= 'A' && character <= 'Z')
                || character == '_'
                || character == '~';
    }
}
