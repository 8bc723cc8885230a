package dev.fanfold.coordinator.serve;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * The settings for serving storage to workers.
 *
 * @param storageToken Secret with which workers reach storage through the coordinator. Without it none is served.
 * @param storageTokenFile File that holds that secret.
 */
@ConfigurationProperties("fanfold")
record ServeProperties(
        @Nullable String storageToken, @Nullable Path storageTokenFile) {
    @Override
    public String toString() {
        return "ServeProperties[storageTokenFile=" + storageTokenFile + "]";
    }
}
