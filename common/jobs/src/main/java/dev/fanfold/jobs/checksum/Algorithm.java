package dev.fanfold.jobs.checksum;

import dev.fanfold.api.UsageException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/** A digest. Each name here is the tag that {@code md5sum --tag} and its kin print. */
enum Algorithm {
    MD5("MD5", 16),
    SHA1("SHA-1", 20),
    SHA256("SHA-256", 32),
    SHA512("SHA-512", 64);

    private final String javaName;
    private final int digestBytes;

    Algorithm(String javaName, int digestBytes) {
        this.javaName = javaName;
        this.digestBytes = digestBytes;
    }

    /** Returns the algorithm whose digests have this many hex digits, if there is one. */
    static @Nullable Algorithm withHexDigits(int count) {
        for (Algorithm algorithm : values()) {
            if (2 * algorithm.digestBytes == count) {
                return algorithm;
            }
        }
        return null;
    }

    MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance(javaName);
        } catch (NoSuchAlgorithmException e) {
            throw new UsageException("This Java runtime has " + javaName + " turned off. Choose another --algorithm.");
        }
    }
}
