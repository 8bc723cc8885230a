package dev.fanfold.storage.s3;

import dev.fanfold.storage.Entry;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.ObjectWriter;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListMultipartUploadsResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Objects in S3, where a directory is the keys that share a prefix. Every committed object is durable. */
public final class S3Storage implements Storage {
    /** One request may copy 5 GiB, but would then be silent for minutes. */
    private static final long COPY_PART_BYTES = 512L << 20;

    private final S3Client client;
    private final long copyPartBytes;

    S3Storage(S3Client client, long copyPartBytes) {
        this.client = client;
        this.copyPartBytes = copyPartBytes;
    }

    /** Connects as the {@code AWS_*} variables say. */
    public static Storage fromEnvironment() throws IOException {
        return new S3Storage(Clients.connect(System.getenv(), Clients.http()), COPY_PART_BYTES);
    }

    @Override
    public ObjectReader open(URI object) throws IOException {
        ObjectKey place = ObjectKey.of(object);
        HeadObjectResponse head = head(place);
        return new S3ObjectReader(client, place, head.contentLength(), head.eTag());
    }

    @Override
    public ObjectWriter create(URI object, boolean durable) throws IOException {
        return new S3ObjectWriter(client, ObjectKey.of(object));
    }

    @Override
    public void copy(URI from, URI to) throws IOException {
        ObjectKey source = ObjectKey.of(from);
        ObjectKey target = ObjectKey.of(to);
        long size = head(source).contentLength();
        if (size <= copyPartBytes) {
            target.request(() -> client.copyObject(copy -> copy.sourceBucket(source.bucket())
                    .sourceKey(source.key())
                    .destinationBucket(target.bucket())
                    .destinationKey(target.key())));
            return;
        }
        try (Upload upload = Upload.start(client, target)) {
            for (long start = 0; start < size; start += copyPartBytes) {
                upload.copyPart(source, start, Math.min(size, start + copyPartBytes));
            }
            upload.complete();
        }
    }

    /** Unlike a missing directory, a missing bucket is an error: nothing could be written there. */
    @Override
    public List<Entry> list(URI directory) throws IOException {
        ObjectKey place = ObjectKey.of(directory).asDirectory();
        List<Entry> entries = new ArrayList<>();
        forEachPage(place, "/", page -> {
            for (S3Object object : page.contents()) {
                ObjectKey child = new ObjectKey(place.bucket(), object.key());
                // Consoles mark a directory with an empty object of its name.
                if (!child.isDirectory()) {
                    entries.add(file(
                            child,
                            object.size(),
                            object.eTag(),
                            object.lastModified().toEpochMilli()));
                }
            }
            for (CommonPrefix prefix : page.commonPrefixes()) {
                entries.add(directory(new ObjectKey(place.bucket(), prefix.prefix())));
            }
        });
        entries.sort(Entry.PATH_ORDER);
        return entries;
    }

    @Override
    public Optional<Entry> stat(URI objectOrDirectory) throws IOException {
        ObjectKey place = ObjectKey.of(objectOrDirectory);
        try {
            HeadObjectResponse head = head(place);
            return Optional.of(file(
                    place,
                    head.contentLength(),
                    head.eTag(),
                    head.lastModified().toEpochMilli()));
        } catch (NoSuchFileException noObject) {
            return statDirectory(place.asDirectory());
        }
    }

    private Optional<Entry> statDirectory(ObjectKey place) throws IOException {
        try {
            ListObjectsV2Response first = place.request(() -> client.listObjectsV2(list -> list.bucket(place.bucket())
                    .prefix(place.key())
                    .delimiter("/")
                    .encodingType(EncodingType.URL)
                    .maxKeys(1)));
            boolean exists = place.key().isEmpty()
                    || !first.contents().isEmpty()
                    || !first.commonPrefixes().isEmpty();
            return exists ? Optional.of(directory(place)) : Optional.empty();
        } catch (NoSuchFileException noBucket) {
            return Optional.empty();
        }
    }

    @Override
    public void delete(URI objectOrDirectory) throws IOException {
        ObjectKey place = ObjectKey.of(objectOrDirectory);
        try {
            if (place.isDirectory()) {
                abortUploads(place);
                forEachPage(place, null, page -> deleteAll(place, page.contents()));
            } else {
                place.request(() -> client.deleteObject(
                        delete -> delete.bucket(place.bucket()).key(place.key())));
            }
        } catch (NoSuchFileException missing) {
            // So it is gone.
        }
    }

    private void deleteAll(ObjectKey place, List<S3Object> objects) throws IOException {
        if (objects.isEmpty()) {
            return;
        }
        List<ObjectIdentifier> keys = objects.stream()
                .map(object -> ObjectIdentifier.builder().key(object.key()).build())
                .toList();
        List<S3Error> errors = place.request(() -> client.deleteObjects(request -> request.bucket(place.bucket())
                        .delete(delete -> delete.objects(keys).quiet(true))))
                .errors();
        // A batch succeeds whatever happens to its keys. A request for one key is retried, and fails if it must.
        for (S3Error error : errors) {
            new ObjectKey(place.bucket(), error.key())
                    .request(() -> client.deleteObject(
                            delete -> delete.bucket(place.bucket()).key(error.key())));
        }
    }

    /** What a killed writer had uploaded shows in no listing of objects, and is paid for until it is aborted. */
    private void abortUploads(ObjectKey directory) throws IOException {
        try {
            List<MultipartUpload> uploads =
                    directory.request(() -> client
                            .listMultipartUploadsPaginator(
                                    list -> list.bucket(directory.bucket()).prefix(directory.key()))
                            .stream()
                            .map(ListMultipartUploadsResponse::uploads)
                            .flatMap(List::stream)
                            .toList());
            for (MultipartUpload upload : uploads) {
                if (upload.key().startsWith(directory.key())) {
                    Upload.abort(client, new ObjectKey(directory.bucket(), upload.key()), upload.uploadId());
                }
            }
        } catch (AccessDeniedException | NoSuchFileException notListed) {
            // Listing uploads is a right of its own. Without it, they are left to the bucket's lifecycle rule.
        }
    }

    private HeadObjectResponse head(ObjectKey place) throws IOException {
        if (place.isDirectory()) {
            throw new NoSuchFileException(place.toString(), null, "Is a directory");
        }
        return place.request(
                () -> client.headObject(head -> head.bucket(place.bucket()).key(place.key())));
    }

    private void forEachPage(ObjectKey directory, @Nullable String delimiter, PageAction action) throws IOException {
        String next = null;
        do {
            String token = next;
            // Without the encoding, a key that XML cannot carry would break the whole page. The SDK decodes it.
            ListObjectsV2Response page =
                    directory.request(() -> client.listObjectsV2(list -> list.bucket(directory.bucket())
                            .prefix(directory.key())
                            .delimiter(delimiter)
                            .encodingType(EncodingType.URL)
                            .continuationToken(token)));
            action.accept(page);
            next = page.isTruncated() ? page.nextContinuationToken() : null;
        } while (next != null);
    }

    private static Entry file(ObjectKey place, long size, String entityTag, long modifiedMillis) {
        return new Entry(
                place.encodedName(), Entry.Kind.FILE, size, S3ObjectReader.identity(entityTag), modifiedMillis);
    }

    private static Entry directory(ObjectKey place) {
        return new Entry(place.encodedName(), Entry.Kind.DIRECTORY, 0, place.toString(), 0);
    }

    private interface PageAction {
        void accept(ListObjectsV2Response page) throws IOException;
    }
}
