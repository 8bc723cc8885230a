package dev.fanfold.cluster.token;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The secret that opens the storage which a coordinator serves, and nothing else. */
public final class StorageToken {
    private StorageToken() {}

    /** Returns the token that the settings give, or null if they give none. */
    public static @Nullable AccessToken of(@Nullable String token, @Nullable Path file) {
        if (token != null && !token.isEmpty()) {
            return new AccessToken(token.strip(), "fanfold.storage-token");
        }
        return file == null ? null : AccessToken.read(file, "fanfold.storage-token-file");
    }
}
