package dev.fanfold.storage.s3;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/** A multipart upload, whose parts may be sent side by side. Closing it before it is complete aborts it. */
final class Upload implements Closeable {
    static final int MAX_PARTS = 10_000;

    private final S3Client client;
    private final ObjectKey place;
    private final String id;
    private final Map<Integer, CompletedPart> parts = new ConcurrentSkipListMap<>();
    private final AtomicLong bytes = new AtomicLong();
    private boolean ended;

    private Upload(S3Client client, ObjectKey place, String id) {
        this.client = client;
        this.place = place;
        this.id = id;
    }

    static Upload start(S3Client client, ObjectKey place) throws IOException {
        String id = place.request(() -> client.createMultipartUpload(
                        create -> create.bucket(place.bucket()).key(place.key())))
                .uploadId();
        return new Upload(client, place, id);
    }

    static void abort(S3Client client, ObjectKey place, String id) throws IOException {
        try {
            place.request(() -> client.abortMultipartUpload(
                    abort -> abort.bucket(place.bucket()).key(place.key()).uploadId(id)));
        } catch (NoSuchFileException alreadyEnded) {
            // Nothing is left to abort.
        }
    }

    /** Parts are numbered from 1. */
    void addPart(int number, RequestBody body, long length) throws IOException {
        if (number > MAX_PARTS) {
            throw new IOException(
                    place + " is too large for one object, at " + (bytes.get() >> 30) + " GiB. Raise --reducers.");
        }
        String entityTag = place.request(() -> client.uploadPart(
                        part -> part.bucket(place.bucket())
                                .key(place.key())
                                .uploadId(id)
                                .partNumber(number),
                        body))
                .eTag();
        parts.put(
                number,
                CompletedPart.builder().partNumber(number).eTag(entityTag).build());
        bytes.addAndGet(length);
    }

    void complete(AwsRequestOverrideConfiguration signing) throws IOException {
        try {
            place.request(() -> client.completeMultipartUpload(complete -> complete.bucket(place.bucket())
                    .key(place.key())
                    .uploadId(id)
                    .overrideConfiguration(signing)
                    .multipartUpload(upload -> upload.parts(parts.values()))));
        } catch (NoSuchFileException unknownUpload) {
            // If the answer to a first try was lost, the second finds the upload gone and the object there.
            HeadObjectResponse head = place.request(() ->
                    client.headObject(request -> request.bucket(place.bucket()).key(place.key())));
            if (head.contentLength() != bytes.get()) {
                throw unknownUpload;
            }
        }
        ended = true;
    }

    @Override
    public void close() throws IOException {
        if (!ended) {
            ended = true;
            abort(client, place, id);
        }
    }
}
