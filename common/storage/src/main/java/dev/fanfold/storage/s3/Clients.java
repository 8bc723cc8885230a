package dev.fanfold.storage.s3;

import dev.fanfold.storage.Background;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.InstanceProfileRegionProvider;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Sets up the SDK, for Amazon's S3 or for the compatible store that the SDK's settings name. */
final class Clients {
    static final int ATTEMPTS = 6;

    /** The JDK keeps five idle connections to a store, which is fewer than one task uses side by side. */
    private static final String IDLE_CONNECTIONS = "16";

    private Clients() {}

    /** A store may be silent for all the time that it takes to copy an object. */
    static SdkHttpClient http() {
        System.getProperties().putIfAbsent("http.maxConnections", IDLE_CONNECTIONS);
        // Setting up TLS takes a fifth of the SDK's start, so it goes on while the rest is loaded.
        CompletableFuture<SdkHttpClient> prompt = Background.supply("s3-start", () -> http(Duration.ofSeconds(60)));
        CompletableFuture<SdkHttpClient> patient = prompt.thenApply(first -> http(Duration.ofMinutes(10)));
        return new SdkHttpClient() {
            @Override
            public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
                boolean copies = request.httpRequest()
                        .firstMatchingHeader("x-amz-copy-source")
                        .isPresent();
                return (copies ? patient : prompt).join().prepareRequest(request);
            }

            @Override
            public void close() {
                prompt.join().close();
                patient.join().close();
            }
        };
    }

    private static SdkHttpClient http(Duration longestSilence) {
        return UrlConnectionHttpClient.builder()
                .connectionTimeout(Duration.ofSeconds(5))
                .socketTimeout(longestSilence)
                .build();
    }

    /** Takes the keys, the endpoint and the region from the SDK's own sources, unless {@code settings} gives them. */
    static S3Client connect(Consumer<S3ClientBuilder> settings) throws IOException {
        S3ClientBuilder builder = S3Client.builder()
                .httpClient(http())
                .putAuthScheme(new Signing())
                .overrideConfiguration(
                        override -> override.retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                .maxAttempts(ATTEMPTS)
                                .build()));
        try {
            // Only a built client tells which endpoint the variables and the profile come to.
            Optional<URI> endpoint = endpoint(
                    builder.region(Region.US_EAST_1).applyMutation(settings).build());
            builder.region(region(endpoint.isEmpty())).applyMutation(settings);
            if (endpoint.isEmpty()) {
                return builder.crossRegionAccessEnabled(true).build();
            }
            if (!endpoint.get().toString().matches("https?://.+")) {
                throw new IOException("The S3 endpoint must start with http:// or https://, but is " + endpoint.get()
                        + ". Check AWS_ENDPOINT_URL and the profile's endpoint_url.");
            }
            // Compatible stores have no DNS name per bucket, and some store a checksum trailer as if it were data.
            return builder.forcePathStyle(true)
                    .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                    .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                    .serviceConfiguration(service -> service.chunkedEncodingEnabled(false))
                    .addPlugin(LegacyMd5Plugin.create())
                    .build();
        } catch (SdkException | IllegalArgumentException e) {
            throw new IOException("S3 is not set up: " + e.getMessage() + " Check the AWS variables and profile.", e);
        }
    }

    /** Returns the address of a compatible store, and nothing for Amazon's S3. */
    static Optional<URI> endpoint(S3Client client) {
        return client.serviceClientConfiguration().endpointOverride();
    }

    /** The SDK's own chain lacks the AWS command line's variable, and would ask an instance about any store's region. */
    private static Region region(boolean amazon) {
        AwsRegionProviderChain sources = new AwsRegionProviderChain(
                new SystemSettingsRegionProvider(),
                () -> Region.of(System.getenv("AWS_DEFAULT_REGION")),
                new AwsProfileRegionProvider(),
                amazon ? new InstanceProfileRegionProvider() : () -> Region.US_EAST_1,
                () -> Region.US_EAST_1);
        return sources.getRegion();
    }
}
