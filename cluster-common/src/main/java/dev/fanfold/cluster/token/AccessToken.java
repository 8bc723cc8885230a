package dev.fanfold.cluster.token;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanfold.cluster.startup.StartupRefusedException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.springframework.http.HttpHeaders;
import org.springframework.util.StringUtils;

/** The secret that admits a client. It can be compared and sent, and never printed. */
public final class AccessToken {
    private static final int RANDOM_BYTES = 32;
    private static final String SCHEME = "Bearer ";

    private final byte[] secret;

    AccessToken(String secret, String source) {
        if (!secret.matches("[!-~]+")) {
            throw new StartupRefusedException(
                    "The token in " + source + " is empty, or holds a space or a character outside ASCII.",
                    "Give one line of letters, digits and punctuation, such as `openssl rand -hex 32` prints.");
        }
        this.secret = secret.getBytes(UTF_8);
    }

    public static AccessToken of(String secret) {
        return new AccessToken(secret.strip(), "fanfold.token");
    }

    /** Returns a token that nobody knows. */
    public static AccessToken unknown() {
        return of(randomSecret());
    }

    public static AccessToken read(Path file) {
        return read(file, "fanfold.token-file");
    }

    static AccessToken read(Path file, String setting) {
        try {
            return new AccessToken(Files.readString(file).strip(), file.toString());
        } catch (IOException e) {
            throw new StartupRefusedException(
                    "The token file " + file + " cannot be read: " + e, "Check " + setting + ".");
        }
    }

    /** Reads the file, having first created it with a new token, for its owner alone, if it is missing. */
    public static AccessToken readOrCreate(Path file) {
        if (!Files.exists(file)) {
            try {
                create(file.toAbsolutePath());
            } catch (IOException e) {
                throw new StartupRefusedException(
                        "The token file " + file + " cannot be created: " + e,
                        "Set fanfold.directory to a directory that this user can write, or set fanfold.token.");
            }
        }
        return read(file);
    }

    /** Takes the same time however much of the candidate is right. */
    public boolean matches(String candidate) {
        return MessageDigest.isEqual(candidate.getBytes(UTF_8), secret);
    }

    /** Returns whether a request's {@code Authorization} header carries this token. */
    public boolean admits(HttpServletRequest request) {
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        return header != null
                && StringUtils.startsWithIgnoreCase(header, SCHEME)
                && matches(header.substring(SCHEME.length()).strip());
    }

    /** Returns the secret, for a request's header. */
    public String reveal() {
        return new String(secret, UTF_8);
    }

    @Override
    public String toString() {
        return "AccessToken[hidden]";
    }

    private static void create(Path file) throws IOException {
        Path directory = Files.createDirectories(requireNonNull(file.getParent()));
        // A temporary file starts with mode 0600, and the move shows readers the whole token or none.
        Path draft = Files.createTempFile(directory, "token", ".tmp");
        try {
            Files.writeString(draft, randomSecret() + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.move(draft, file);
        } catch (FileAlreadyExistsException anotherProcessWasFirst) {
            Files.delete(draft);
        }
    }

    private static String randomSecret() {
        byte[] bytes = new byte[RANDOM_BYTES];
        new SecureRandom().nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
