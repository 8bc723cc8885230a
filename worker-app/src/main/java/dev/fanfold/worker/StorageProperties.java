package dev.fanfold.worker;

import dev.fanfold.cluster.startup.StartupRefusedException;
import dev.fanfold.cluster.token.AccessToken;
import dev.fanfold.cluster.token.StorageToken;
import dev.fanfold.storage.served.CoordinatorAddress;
import dev.fanfold.storage.served.Trust;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings for reaching storage through the coordinator.
 *
 * @param storageToken Secret that opens the coordinator's storage.
 * @param storageTokenFile File that holds that secret.
 * @param caCert PEM file of the authority that signed the coordinator's certificate, if Java does not trust it.
 */
@ConfigurationProperties("fanfold")
record StorageProperties(
        @Nullable String storageToken,
        @Nullable Path storageTokenFile,
        @Nullable Path caCert,
        @DefaultValue Route worker) {
    /**
     * The worker's way to the storage.
     *
     * @param coordinator URL of the coordinator that serves storage, with any standbys after commas.
     * @param directStorage Whether files and buckets that prove to be the coordinator's are used without it.
     */
    record Route(
            @Nullable String coordinator,
            @DefaultValue("true") boolean directStorage) {}

    /** Returns null if the worker is to share the coordinator's storage. */
    @Nullable
    CoordinatorAddress address() {
        String urls = worker.coordinator();
        if (urls == null || urls.isEmpty()) {
            return null;
        }
        AccessToken token = StorageToken.of(storageToken, storageTokenFile);
        if (token == null) {
            throw new StartupRefusedException(
                    "fanfold.worker.coordinator is set, and the token for its storage is not.",
                    "Set fanfold.storage-token or fanfold.storage-token-file as on the coordinator.");
        }
        return new CoordinatorAddress(
                Stream.of(urls.split(",", -1))
                        .map(String::strip)
                        .map(StorageProperties::parse)
                        .toList(),
                token.reveal(),
                tls());
    }

    private static URI parse(String text) {
        try {
            URI url = new URI((text.contains("://") ? text : "http://" + text).replaceFirst("/+$", ""));
            if (url.getHost() != null
                    && url.getUserInfo() == null
                    && url.getPort() <= 65_535
                    && url.getScheme().matches("https?")) {
                return url;
            }
        } catch (URISyntaxException e) {
            // Its message would show a password that the text may hold.
        }
        throw new StartupRefusedException(
                "fanfold.worker.coordinator is not a coordinator's URL.",
                "Give one such as https://hub.example.com:7420, with no user or password.");
    }

    private @Nullable SSLSocketFactory tls() {
        try {
            return caCert == null ? null : Trust.only(caCert);
        } catch (IOException | GeneralSecurityException e) {
            throw new StartupRefusedException(
                    "The certificate " + caCert + " cannot be read: " + e, "Set fanfold.ca-cert to a PEM file.");
        }
    }

    @Override
    public String toString() {
        return "StorageProperties[directStorage=" + worker.directStorage() + "]";
    }
}
