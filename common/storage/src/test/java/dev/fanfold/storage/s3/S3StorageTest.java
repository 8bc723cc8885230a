package dev.fanfold.storage.s3;

import static dev.fanfold.storage.s3.FaultyHttp.ANSWER_LOST;
import static dev.fanfold.storage.s3.FaultyHttp.BODY_CUT;
import static dev.fanfold.storage.s3.FaultyHttp.SERVER_ERROR;
import static dev.fanfold.storage.s3.FaultyHttp.SLOW_DOWN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.storage.Entry;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.ObjectWriter;
import dev.fanfold.storage.Permit;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.StorageContract;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

@NeedsObjectStore
class S3StorageTest extends StorageContract {
    private static final long MAX_COPY_BYTES = 6 << 20;

    private final URI root = URI.create(System.getenv("FANFOLD_TEST_S3") + UUID.randomUUID() + "/");
    private final FaultyHttp network = new FaultyHttp();
    private S3Client client;
    private Storage storage;

    @BeforeEach
    void connect() throws IOException {
        client = Clients.connect(builder -> builder.httpClient(network));
        storage = new S3Storage(client, MAX_COPY_BYTES, Thread::sleep);
    }

    @AfterEach
    void everyFaultHappenedAndNoUploadIsLeft() throws IOException {
        assertThat(network.faultsLeft()).isZero();
        assertThat(unfinishedUploads()).isEmpty();
        client.close();
    }

    @Override
    protected Storage storage() {
        return storage;
    }

    @Override
    protected URI root() {
        return root;
    }

    private List<MultipartUpload> unfinishedUploads() throws IOException {
        ObjectKey place = ObjectKey.of(root);
        return client.listMultipartUploads(list -> list.bucket(place.bucket()).prefix(place.key()))
                .uploads();
    }

    @Test
    void anUploadRidesOutErrorsAndLostAnswers() throws IOException {
        byte[] content = randomBytes(LARGE_BYTES);
        network.plan("PUT", "partNumber", SERVER_ERROR, ANSWER_LOST, SLOW_DOWN);
        network.plan("POST", "uploadId", ANSWER_LOST);

        storage.writeAll(at("large"), content, true);

        assertThat(Arrays.mismatch(storage.readAll(at("large")), content)).isEqualTo(-1);
    }

    @Test
    void aReadGoesOnWhereItsConnectionBroke() throws IOException {
        byte[] content = randomBytes(20_000);
        storage.writeAll(at("object"), content, true);
        network.plan("HEAD", "", SERVER_ERROR);
        network.plan(
                "GET", "", Collections.nCopies(2 * Clients.ATTEMPTS, BODY_CUT).toArray(FaultyHttp.Fault[]::new));
        network.plan("GET", "", SERVER_ERROR);

        assertThat(storage.readAll(at("object"))).isEqualTo(content);
    }

    @Test
    void aListingRidesOutErrors() throws IOException {
        put("object", "");
        network.plan("GET", "list-type", SERVER_ERROR, ANSWER_LOST);

        assertThat(storage.list(root)).extracting(Entry::name).containsExactly("object");
    }

    @Test
    void anErrorThatLastsNamesTheObjectAndAbortsItsUpload() {
        int parts = LARGE_BYTES / PartSizes.EQUAL.first() + 1;
        network.plan(
                "PUT",
                "partNumber",
                Collections.nCopies(parts * Clients.ATTEMPTS, SERVER_ERROR).toArray(FaultyHttp.Fault[]::new));

        assertThatThrownBy(() -> storage.writeAll(at("large"), randomBytes(LARGE_BYTES), true))
                .hasMessage(at("large") + ": the store answered 500 (Oops)");
    }

    @Test
    void aCancelledWriterAbortsItsUpload() throws IOException {
        try (ObjectWriter writer = storage.create(at("large"), true)) {
            // Before its fourth part, a writer waits for the first.
            writer.write(randomBytes(3 * PartSizes.EQUAL.first() + 1));
            assertThat(unfinishedUploads()).hasSize(1);
            Thread.currentThread().interrupt();
        }
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void deletingADirectoryAbortsTheUploadsOfKilledWriters() throws IOException {
        Upload.start(client, ObjectKey.of(at("job/large"))).addPart(1, RequestBody.fromString("abc"), 3);
        assertThat(unfinishedUploads()).hasSize(1);

        storage.delete(at("job/"));
    }

    @Test
    void aKeyThatABatchFailedToDeleteIsDeletedAlone() throws IOException {
        put("job/stubborn", "");
        String key = ObjectKey.of(at("job/stubborn")).key();
        String result = "<DeleteResult><Error><Key>" + key + "</Key><Code>InternalError</Code></Error></DeleteResult>";
        network.plan("POST", "delete", FaultyHttp.answer(200, result));

        storage.delete(at("job/"));

        assertThat(storage.listTree(root)).isEmpty();
    }

    @Test
    void aReaderNeverMixesTwoVersions() throws IOException {
        put("object", "one");
        try (ObjectReader reader = storage.open(at("object"))) {
            put("object", "two");

            assertThatThrownBy(() -> reader.read(0, 3).read()).hasMessageContaining("was replaced while it was read");
        }
    }

    @Test
    void aConsolesDirectoryMarkerIsNoFile() throws IOException {
        ObjectKey marker = ObjectKey.of(at("folder/"));
        client.putObject(put -> put.bucket(marker.bucket()).key(marker.key()), RequestBody.empty());
        put("folder/file", "");

        assertThat(storage.listTree(root)).extracting(Entry::name).containsExactly("folder/file");
    }

    @Test
    void missingRightsAndAMissingBucketAreNamed() throws IOException {
        put("secret", "");
        network.plan("HEAD", "", FaultyHttp.answer(403, ""));
        assertThatThrownBy(() -> storage.open(at("secret")))
                .isInstanceOf(AccessDeniedException.class)
                .hasMessageContaining("Check the AWS keys");

        URI nowhere = URI.create("s3://no-such-bucket/logs/");
        assertThat(storage.stat(nowhere)).isEmpty();
        assertThatThrownBy(() -> storage.list(nowhere))
                .isInstanceOf(NoSuchFileException.class)
                .hasMessageContaining("bucket does not exist");
    }

    @Test
    void theStoreRefusesADeletionThatWasHeldUpUntilItsPermitHadLapsed() throws IOException {
        put("permit", "");
        put("object", "kept");
        Permit permit = storage.permit(at("permit"));
        network.plan("DELETE", "", request -> {
            storage.delete(at("permit"));
            permit.outwaitRevoked();
            return request.call();
        });

        assertThatThrownBy(() -> permit.delete(at("object"))).isInstanceOf(AccessDeniedException.class);
        assertThatThrownBy(() -> permit.delete(at("object"))).hasMessageContaining("taken over");
        assertThat(storage.readAll(at("object"))).asString().isEqualTo("kept");
    }

    @Test
    void aPermitCoversACopyInParts() throws IOException {
        byte[] content = randomBytes(LARGE_BYTES);
        storage.writeAll(at("large"), content, true);
        put("permit", "");

        storage.permit(at("permit")).copy(at("large"), at("copy"));

        assertThat(Arrays.mismatch(storage.readAll(at("copy")), content)).isEqualTo(-1);
    }

    @Test
    void aCopyFindsItsSourceWhateverItsName() throws IOException {
        put("permit", "");
        for (String name : List.of("#1", "09:30", "50%", "a b", "a+b", "q?=&", "x[1]", "é")) {
            put(name, name);

            storage.permit(at("permit")).copy(at(name), at("copy"));

            assertThat(storage.readAll(at("copy"))).isEqualTo(name.getBytes(UTF_8));
        }
    }
}
