package dev.fanfold.storage.s3;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Sets up the SDK, for Amazon's S3 or for the compatible store that {@code AWS_ENDPOINT_URL} names. */
final class Clients {
    static final int ATTEMPTS = 6;

    private Clients() {}

    static SdkHttpClient http() {
        return UrlConnectionHttpClient.builder()
                .connectionTimeout(Duration.ofSeconds(5))
                .socketTimeout(Duration.ofSeconds(60))
                .build();
    }

    /** Keys, and for Amazon's S3 the region, come from the SDK's own chains. */
    static S3Client connect(Map<String, String> environment, SdkHttpClient http) throws IOException {
        S3ClientBuilder builder = S3Client.builder()
                .httpClient(http)
                .overrideConfiguration(
                        override -> override.retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                .maxAttempts(ATTEMPTS)
                                .build()));
        String endpoint = first(environment, "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL");
        String region = first(environment, "AWS_REGION", "AWS_DEFAULT_REGION");
        try {
            if (!region.isEmpty()) {
                builder.region(Region.of(region));
            }
            if (endpoint.isEmpty()) {
                return builder.crossRegionAccessEnabled(true).build();
            }
            if (!endpoint.startsWith("http://") && !endpoint.startsWith("https://")) {
                throw new IOException("AWS_ENDPOINT_URL must start with http:// or https://, but is " + endpoint + ".");
            }
            // Compatible stores have no DNS name per bucket, and some store a checksum trailer as if it were data.
            return builder.endpointOverride(URI.create(endpoint))
                    .region(region.isEmpty() ? Region.US_EAST_1 : Region.of(region))
                    .forcePathStyle(true)
                    .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                    .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                    .serviceConfiguration(service -> service.chunkedEncodingEnabled(false))
                    .addPlugin(LegacyMd5Plugin.create())
                    .build();
        } catch (SdkException e) {
            throw new IOException("S3 is not set up. Set AWS_REGION, or AWS_ENDPOINT_URL for a compatible store.", e);
        } catch (IllegalArgumentException e) {
            throw new IOException("S3 is not set up: " + e.getMessage(), e);
        }
    }

    private static String first(Map<String, String> environment, String name, String otherName) {
        String value = environment.getOrDefault(name, "");
        return value.isEmpty() ? environment.getOrDefault(otherName, "") : value;
    }
}
