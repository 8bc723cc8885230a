package dev.fanfold.jobs.checksum;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.security.MessageDigest;
import java.util.EnumMap;
import java.util.Map;

/** Digests one file after another through one buffer. */
final class Digester {
    private final byte[] buffer = new byte[128 << 10];
    private final Map<Algorithm, MessageDigest> digests = new EnumMap<>(Algorithm.class);

    byte[] digest(InputStream in, Algorithm algorithm) throws IOException {
        MessageDigest digest = digests.computeIfAbsent(algorithm, Algorithm::newDigest);
        digest.reset();
        for (int count; (count = in.read(buffer)) >= 0; ) {
            digest.update(buffer, 0, count);
        }
        return digest.digest();
    }

    /** Returns why a file could not be read. For the commonest causes, the JDK's message is only the path. */
    static String reason(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "it does not exist";
        }
        return failure instanceof AccessDeniedException ? "permission denied" : String.valueOf(failure.getMessage());
    }
}
