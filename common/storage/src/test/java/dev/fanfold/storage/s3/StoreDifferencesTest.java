package dev.fanfold.storage.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fanfold.storage.Entry;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.s3.FakeS3.Answer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.services.s3.S3Client;

/** The ways in which real stores, and the rights in them, differ from the plain case. */
class StoreDifferencesTest {
    private static final URI OBJECT = URI.create("s3://bucket/object");

    @AutoClose
    private final FakeS3 store = new FakeS3();

    private final Storage storage = store.storage("user");

    StoreDifferencesTest() throws IOException {}

    private String read(long from, long to) throws IOException {
        try (ObjectReader reader = storage.open(OBJECT)) {
            return new String(reader.read(from, to).readAllBytes(), UTF_8);
        }
    }

    @ParameterizedTest
    @CsvSource({"200,", "206,", "206,bytes 0-3/10", "206,bytes 4-7/99"})
    void anAnswerWithOtherBytesThanWereAskedForIsRefused(int status, String range) {
        store.put("bucket/object", "0123456789");
        Map<String, String> headers = range == null ? Map.of("Content-Length", "10") : Map.of("Content-Range", range);
        store.intercept(request ->
                request.verb().equals("GET") ? new Answer(status, headers, "0123456789".getBytes(UTF_8)) : null);

        assertThatThrownBy(() -> read(4, 8))
                .hasMessageContaining("asked for bytes 4-7/10, the store answered " + status);
    }

    @Test
    void theWholeObjectAnswersARangeFromItsStartUnlessItsLengthDiffers() throws IOException {
        store.put("bucket/object", "0123456789");

        store.intercept(request -> request.verb().equals("GET") ? Answer.of(200, "0123456789") : null);
        assertThat(read(0, 4)).isEqualTo("0123");

        store.intercept(request -> request.verb().equals("GET") ? Answer.of(200, "unpacked on the way") : null);
        assertThatThrownBy(() -> read(0, 10)).hasMessageContaining("the store answered 200 with no range");
    }

    @Test
    void aReaderStaysWithItsVersionThoughTheStoreIgnoresIfMatch() throws IOException {
        store.put("bucket/object", "one");
        try (ObjectReader reader = storage.open(OBJECT)) {
            store.put("bucket/object", "two");

            assertThatThrownBy(() -> reader.read(0, 3).read()).hasMessageContaining("was replaced while it was read");
        }
    }

    @Test
    void googlesStoreIsAskedForTheStoredBytes() throws IOException {
        store.put("bucket/object", "packed");
        store.intercept(request -> {
            if (request.header("Authorization").contains("accept-encoding")) {
                return Answer.error(403, "SignatureDoesNotMatch");
            }
            Map<String, String> headers = Map.of("x-goog-stored-content-encoding", "gzip", "ETag", "W/\"1\"");
            return request.header("Accept-Encoding").equals("gzip")
                    ? null
                    : new Answer(200, headers, "unpacked on the way".getBytes(UTF_8));
        });

        assertThat(storage.stat(OBJECT).orElseThrow().size()).isEqualTo(6);
        assertThat(read(2, 5)).isEqualTo("cke");
    }

    @Test
    void aPlainObjectIsNotOfferedForPacking() throws IOException {
        store.put("bucket/object", "plain");

        assertThat(read(0, 5)).isEqualTo("plain");
        assertThat(store.takeRequests())
                .map(request -> request.verb() + request.header("Accept-Encoding"))
                .containsExactly("HEAD", "GET");
    }

    @Test
    void whatIsTooLargeForOneCopyIsWrittenAgainInEqualParts() throws IOException {
        byte[] content = new byte[(17 << 20) + 1];
        new Random(1).nextBytes(content);
        URI copy = URI.create("s3://bucket/copy");
        storage.writeAll(OBJECT, content, true);
        store.put("bucket/permit", "");
        store.takeRequests();

        store.storage("user", content.length - 1)
                .permit(URI.create("s3://bucket/permit"))
                .copy(OBJECT, copy);

        assertThat(store.takeRequests())
                .filteredOn(Request::changes)
                .map(request -> request.verb().equals("PUT")
                        ? "PUT" + request.parameter("partNumber") + " " + request.body().length
                        : request.verb() + request.parameter("X-Amz-Expires"))
                .containsExactlyInAnyOrder("POST", "PUT1 8388608", "PUT2 8388608", "PUT3 1048577", "POST5");
        assertThat(Arrays.mismatch(storage.readAll(copy), content)).isEqualTo(-1);
    }

    @Test
    void aStoreWithoutBatchesDeletesOneByOne() throws IOException {
        store.put("bucket/job/a", "");
        store.put("bucket/job/b/c", "");
        store.intercept(request -> request.query().containsKey("delete") ? Answer.error(400, "NotImplemented") : null);

        storage.delete(URI.create("s3://bucket/job/"));

        assertThat(store.below("bucket/")).isEmpty();
    }

    @Test
    void anEmptyObjectDoesNotHideTheDirectoryOfItsName() throws IOException {
        store.put("bucket/dir", "");
        store.put("bucket/dir/a", "a");
        store.put("bucket/empty", "");

        assertThat(storage.stat(URI.create("s3://bucket/dir")).map(Entry::segment))
                .hasValue("dir/");
        assertThat(storage.stat(URI.create("s3://bucket/empty")).map(Entry::segment))
                .hasValue("empty");
        assertThat(storage.listTree(URI.create("s3://bucket/")))
                .map(Entry::name)
                .containsExactly("dir/a", "empty");
    }

    @Test
    void rightsOnOnePrefixAreEnough() throws IOException {
        store.put("bucket/team/in/a", "a");
        store.put("bucket/team/in/secret", "s");
        store.intercept(request -> {
            boolean allowed = request.verb().equals("LIST")
                    ? request.parameter("prefix").startsWith("team/in/")
                    : request.path().equals("bucket/team/in/a");
            return allowed ? null : Answer.error(403, "AccessDenied");
        });

        assertThat(storage.stat(URI.create("s3://bucket/team/in")).map(Entry::segment))
                .hasValue("in/");
        assertThat(storage.stat(URI.create("s3://bucket/team/in/*.txt"))).isEmpty();
        assertThatThrownBy(() -> storage.open(URI.create("s3://bucket/team/in/missing")))
                .isInstanceOf(NoSuchFileException.class);
        for (String denied : new String[] {"team/in/secret", "other"}) {
            assertThatThrownBy(() -> storage.stat(URI.create("s3://bucket/" + denied)))
                    .isInstanceOf(AccessDeniedException.class);
        }
    }

    /** The client takes Amazon's branch of the set-up, and its requests are led to the fake at the last moment. */
    @Test
    void amazonIsAddressedByBucketAndGetsDeletionsThatExpire() throws IOException {
        assumeTrue(System.getenv("AWS_ENDPOINT_URL") == null);
        store.put("bucket/permit", "");
        store.put("bucket/object", "text");
        SdkHttpClient real = Clients.http();
        SdkHttpClient toTheFake = new SdkHttpClient() {
            @Override
            public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
                SdkHttpRequest sent = request.httpRequest();
                assertThat(sent.host()).matches("bucket\\.s3\\..*amazonaws\\.com");
                return real.prepareRequest(HttpExecuteRequest.builder()
                        .request(sent.copy(copy -> copy.protocol("http")
                                .host(store.endpoint().getHost())
                                .port(store.endpoint().getPort())
                                .encodedPath("/bucket" + sent.encodedPath())))
                        .build());
            }

            @Override
            public void close() {}
        };
        S3Client client = Clients.connect(builder -> builder.httpClient(toTheFake)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("user", "-"))));
        Storage amazon = new S3Storage(client, Long.MAX_VALUE, millis -> {});

        amazon.permit(URI.create("s3://bucket/permit")).delete(OBJECT);
        amazon.delete(URI.create("s3://bucket/permit"));

        assertThat(store.takeRequests())
                .map(request -> request.verb() + " " + request.user() + " " + request.parameter("X-Amz-Expires"))
                .containsExactly("HEAD user ", "DELETE user 5", "DELETE user ");
        assertThat(amazon.storeOf(OBJECT)).isEqualTo("amazon bucket");
    }
}
