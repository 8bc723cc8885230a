package dev.fanfold.coordinator.serve;

import dev.fanfold.cluster.startup.StartupRefusedException;
import dev.fanfold.cluster.token.AccessToken;
import dev.fanfold.cluster.token.StorageToken;
import dev.fanfold.coordinator.CoordinatorProperties;
import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.coordinator.leader.StorageBeacon;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.served.Grant;
import dev.fanfold.storage.served.Guard;
import dev.fanfold.storage.served.PrivateFiles;
import dev.fanfold.storage.served.Right;
import dev.fanfold.storage.served.StorageServer;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;

@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(ServeProperties.class)
class ServeConfiguration {
    /** The filter comes before Spring's security, which knows only the other token. */
    @Bean
    FilterRegistrationBean<StorageFilter> storageFilter(
            ServeProperties serving,
            CoordinatorProperties properties,
            AccessToken jobToken,
            Storage storage,
            ActiveCoordinator active,
            StorageBeacon beacon) {
        AccessToken token = StorageToken.of(serving.storageToken(), serving.storageTokenFile());
        if (token != null && jobToken.matches(token.reveal())) {
            throw new StartupRefusedException(
                    "fanfold.storage-token is the token that submits jobs.",
                    "Give it a secret of its own, such as `openssl rand -hex 32` prints.");
        }
        PrivateFiles privateFiles = privateFiles(serving, properties);
        URI marker = beacon.marker();
        Guard guard = new Guard(() -> {
            List<Grant> grants = new ArrayList<>(active.coordinator().grants(privateFiles));
            grants.add(new Grant().single(marker, Right.READ).besides(marker));
            return grants;
        });
        FilterRegistrationBean<StorageFilter> filter = new FilterRegistrationBean<>(
                new StorageFilter(token == null ? AccessToken.unknown() : token, new StorageServer(storage, guard)));
        filter.addUrlPatterns(StorageServer.PATH);
        filter.setOrder(Ordered.HIGHEST_PRECEDENCE);
        return filter;
    }

    private static PrivateFiles privateFiles(ServeProperties serving, CoordinatorProperties properties) {
        Path directory = properties.directory();
        return new PrivateFiles(
                Stream.of(properties.tokenFile(), serving.storageTokenFile(), directory.resolve("db"))
                        .filter(Objects::nonNull)
                        .toList(),
                Stream.of(directory.toUri(), properties.storageRoot(), properties.keptRoot())
                        .filter(Objects::nonNull)
                        .toList());
    }
}
