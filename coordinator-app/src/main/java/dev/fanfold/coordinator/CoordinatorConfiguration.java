package dev.fanfold.coordinator;

import dev.fanfold.cluster.ClusterConfiguration;
import dev.fanfold.cluster.token.AccessToken;
import dev.fanfold.cluster.token.TokenSecurity;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Brings in the shared beans. It stands apart from the application class so that test slices leave it out. */
@Configuration(proxyBeanMethods = false)
@Import({ClusterConfiguration.class, TokenSecurity.class})
class CoordinatorConfiguration {
    @Bean
    AccessToken accessToken(CoordinatorProperties properties) {
        String token = properties.token();
        return token == null || token.isEmpty()
                ? AccessToken.readOrCreate(properties.tokenFile())
                : AccessToken.of(token);
    }
}
