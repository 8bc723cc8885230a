package dev.fanfold.storage.s3;

import dev.fanfold.storage.Entry;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.ObjectWriter;
import dev.fanfold.storage.Permit;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListMultipartUploadsResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Objects in S3, where a directory is the keys that share a prefix. Every committed object is durable. */
public final class S3Storage implements Storage {
    /** The most that one request may copy. Not every store can copy an object part by part. */
    private static final long MAX_COPY_BYTES = 5L << 30;

    private final S3Client client;
    private final long maxCopyBytes;
    private final S3Permit.Sleeper sleeper;
    private final Optional<URI> endpoint;

    S3Storage(S3Client client, long maxCopyBytes, S3Permit.Sleeper sleeper) {
        this.client = client;
        this.maxCopyBytes = maxCopyBytes;
        this.sleeper = sleeper;
        this.endpoint = Clients.endpoint(client);
    }

    /** Connects as the {@code AWS_*} variables and the profile say. Unsigned requests need no keys. */
    public static Storage fromEnvironment(boolean signed) throws IOException {
        S3Client client = Clients.connect(builder -> {
            if (!signed) {
                builder.credentialsProvider(AnonymousCredentialsProvider.create());
            }
        });
        return new S3Storage(client, MAX_COPY_BYTES, Thread::sleep);
    }

    @Override
    public String storeOf(URI location) {
        return endpoint.map(URI::toString).orElse("amazon") + ' ' + location.getRawAuthority();
    }

    @Override
    public ObjectReader open(URI object) throws IOException {
        ObjectKey place = ObjectKey.of(object);
        Stored stored = describe(place);
        return new S3ObjectReader(
                client, place, stored.head().contentLength(), stored.head().eTag(), stored.signing());
    }

    @Override
    public ObjectReader openWritten(URI object, long size) throws IOException {
        return new S3ObjectReader(client, ObjectKey.of(object), size, null, Signing.PLAIN);
    }

    @Override
    public ObjectWriter create(URI object, boolean durable) throws IOException {
        PartSizes sizes = endpoint.isEmpty() ? PartSizes.GROWING : PartSizes.EQUAL;
        return new S3ObjectWriter(client, ObjectKey.of(object), sizes, Signing.PLAIN);
    }

    @Override
    public Permit permit(URI object) throws IOException {
        return new S3Permit(this, ObjectKey.of(object), sleeper);
    }

    /** Takes the way to sign the completion of an upload, which can land when its source is long gone. */
    void copy(URI from, URI to, AwsRequestOverrideConfiguration completion) throws IOException {
        ObjectKey source = ObjectKey.of(from);
        ObjectKey target = ObjectKey.of(to);
        try (ObjectReader reader = open(from)) {
            if (reader.size() <= maxCopyBytes) {
                target.request(() -> client.copyObject(copy -> copy.sourceBucket(source.bucket())
                        .sourceKey(source.key())
                        .destinationBucket(target.bucket())
                        .destinationKey(target.key())));
                return;
            }
            try (ObjectWriter writer =
                    new S3ObjectWriter(client, target, PartSizes.fitting(reader.size()), completion)) {
                reader.read(0, reader.size()).transferTo(writer);
                writer.commit();
            }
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
        Set<String> directories =
                entries.stream().filter(Entry::isDirectory).map(Entry::name).collect(Collectors.toSet());
        // Other tools leave the slash out of that name.
        entries.removeIf(entry -> !entry.isDirectory() && entry.size() == 0 && directories.contains(entry.name()));
        entries.sort(Entry.PATH_ORDER);
        return entries;
    }

    @Override
    public Optional<Entry> stat(URI objectOrDirectory) throws IOException {
        ObjectKey place = ObjectKey.of(objectOrDirectory);
        HeadObjectResponse head;
        try {
            head = describe(place).head();
        } catch (NoSuchFileException noObject) {
            return statDirectory(place.asDirectory());
        } catch (AccessDeniedException denied) {
            // Rights on team/in/* do not cover the name team/in.
            return Optional.of(visibleDirectory(place).orElseThrow(() -> denied));
        }
        Entry object = file(
                place, head.contentLength(), head.eTag(), head.lastModified().toEpochMilli());
        return Optional.of(object.size() == 0 ? visibleDirectory(place).orElse(object) : object);
    }

    private Optional<Entry> visibleDirectory(ObjectKey place) throws IOException {
        try {
            return statDirectory(place.asDirectory());
        } catch (AccessDeniedException notListable) {
            return Optional.empty();
        }
    }

    private Optional<Entry> statDirectory(ObjectKey place) throws IOException {
        try {
            ListObjectsV2Response first = firstFrom(place);
            boolean exists = place.key().isEmpty()
                    || !first.contents().isEmpty()
                    || !first.commonPrefixes().isEmpty();
            return exists ? Optional.of(directory(place)) : Optional.empty();
        } catch (NoSuchFileException noBucket) {
            return Optional.empty();
        }
    }

    private ListObjectsV2Response firstFrom(ObjectKey prefix) throws IOException {
        return prefix.request(() -> client.listObjectsV2(list -> list.bucket(prefix.bucket())
                .prefix(prefix.key())
                .delimiter("/")
                .encodingType(EncodingType.URL)
                .maxKeys(1)));
    }

    @Override
    public void delete(URI objectOrDirectory) throws IOException {
        ObjectKey place = ObjectKey.of(objectOrDirectory);
        if (!place.isDirectory()) {
            deleteObject(place, Signing.PLAIN);
            return;
        }
        try {
            abortUploads(place);
            forEachPage(place, null, page -> {
                // A request for one key is retried, and fails if it must.
                for (String key : leftByBatch(place, page.contents())) {
                    deleteObject(new ObjectKey(place.bucket(), key), Signing.PLAIN);
                }
            });
        } catch (NoSuchFileException noBucket) {
            // So it is gone.
        }
    }

    void deleteObject(ObjectKey place, AwsRequestOverrideConfiguration signing) throws IOException {
        try {
            place.request(() -> client.deleteObject(
                    delete -> delete.bucket(place.bucket()).key(place.key()).overrideConfiguration(signing)));
        } catch (NoSuchFileException missing) {
            // So it is gone.
        }
    }

    /** A batch succeeds whatever happens to its keys, and Google's store may not know batches at all. */
    private List<String> leftByBatch(ObjectKey place, List<S3Object> objects) throws IOException {
        if (objects.isEmpty()) {
            return List.of();
        }
        List<ObjectIdentifier> keys = objects.stream()
                .map(object -> ObjectIdentifier.builder().key(object.key()).build())
                .toList();
        return place.request(() -> {
            try {
                DeleteObjectsResponse answer = client.deleteObjects(request -> request.bucket(place.bucket())
                        .delete(delete -> delete.objects(keys).quiet(true)));
                return answer.errors().stream().map(S3Error::key).toList();
            } catch (S3Exception e) {
                if (!"NotImplemented".equals(e.awsErrorDetails().errorCode())) {
                    throw e;
                }
                return objects.stream().map(S3Object::key).toList();
            }
        });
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

    /** An object's stored size and tag, and the way to ask for those very bytes. */
    private record Stored(HeadObjectResponse head, AwsRequestOverrideConfiguration signing) {}

    /**
     * Some stores unpack an object that is stored with {@code Content-Encoding: gzip}, unless a request accepts gzip.
     * Only requests for such an object do, because a proxy may pack any answer to them.
     */
    private Stored describe(ObjectKey place) throws IOException {
        HeadObjectResponse head = head(place, Signing.PLAIN);
        boolean packed = head.sdkHttpResponse()
                .firstMatchingHeader("x-goog-stored-content-encoding")
                .or(() -> Optional.ofNullable(head.contentEncoding()))
                .equals(Optional.of("gzip"));
        if (head.contentLength() != null && !packed) {
            return new Stored(head, Signing.PLAIN);
        }
        HeadObjectResponse asStored = head(place, Signing.ACCEPTING_GZIP);
        if (asStored.contentLength() == null) {
            throw new IOException(
                    place + ": the store does not tell its size. Store it again without a Content-Encoding.");
        }
        return new Stored(asStored, Signing.ACCEPTING_GZIP);
    }

    HeadObjectResponse head(ObjectKey place, AwsRequestOverrideConfiguration signing) throws IOException {
        if (place.isDirectory()) {
            throw new NoSuchFileException(place.toString(), null, "Is a directory");
        }
        try {
            return place.request(() -> client.headObject(
                    head -> head.bucket(place.bucket()).key(place.key()).overrideConfiguration(signing)));
        } catch (AccessDeniedException denied) {
            // Whoever may list only some prefixes gets 403 for a missing object too.
            if (firstFrom(place).contents().stream()
                    .noneMatch(first -> first.key().equals(place.key()))) {
                throw new NoSuchFileException(place.toString());
            }
            throw denied;
        }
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
