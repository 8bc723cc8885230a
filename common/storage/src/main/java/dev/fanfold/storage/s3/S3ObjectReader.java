package dev.fanfold.storage.s3;

import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.RangeStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.HttpStatusCode;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** One version of an object. Each stream is a request for its range, made again from where a connection broke. */
final class S3ObjectReader implements ObjectReader {
    private static final int PARTIAL_CONTENT = 206;

    private final S3Client client;
    private final ObjectKey place;
    private final long size;
    private final @Nullable String entityTag;
    private final AwsRequestOverrideConfiguration signing;

    /** The streams that hold a connection, which closing the reader must give up too. */
    private final Set<Range> connected = ConcurrentHashMap.newKeySet();

    S3ObjectReader(
            S3Client client,
            ObjectKey place,
            long size,
            @Nullable String entityTag,
            AwsRequestOverrideConfiguration signing) {
        this.client = client;
        this.place = place;
        this.size = size;
        this.entityTag = entityTag;
        this.signing = signing;
    }

    /** Stores differ in whether a listing quotes the tag. */
    static String identity(String entityTag) {
        return entityTag.replace("\"", "");
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public String identity() {
        return entityTag == null ? "" : identity(entityTag);
    }

    @Override
    public InputStream read(long from, long to) {
        return new Range(from, Math.min(to, size));
    }

    @Override
    public void close() {
        connected.forEach(Range::close);
    }

    private final class Range extends RangeStream {
        private @Nullable ResponseInputStream<?> body;
        private long bodyPosition;

        Range(long from, long end) {
            super(from, end);
        }

        @Override
        protected int readAt(long position, byte[] into, int offset, int length) throws IOException {
            for (int attempt = 1; ; attempt++) {
                InputStream in = bodyFrom(position);
                try {
                    int count = in.read(into, offset, length);
                    if (count < 0) {
                        throw new EOFException("the connection closed early");
                    }
                    bodyPosition += count;
                    if (bodyPosition == end) {
                        close();
                    }
                    return count;
                } catch (IOException | SdkException e) {
                    close();
                    if (attempt == Clients.ATTEMPTS || Thread.currentThread().isInterrupted()) {
                        throw new IOException(place + ", byte " + position + ": " + e.getMessage(), e);
                    }
                }
            }
        }

        private InputStream bodyFrom(long position) throws IOException {
            if (body != null && position == bodyPosition) {
                return body;
            }
            close();
            ResponseInputStream<GetObjectResponse> opened =
                    place.request(() -> client.getObject(get -> get.bucket(place.bucket())
                            .key(place.key())
                            .range("bytes=" + position + "-" + (end - 1))
                            .ifMatch(entityTag)
                            .overrideConfiguration(signing)));
            try {
                requireRange(opened.response(), position);
            } catch (IOException e) {
                opened.abort();
                throw e;
            }
            body = opened;
            bodyPosition = position;
            connected.add(this);
            return opened;
        }

        /** A store, or a cache before it, may ignore either header of the request. */
        private void requireRange(GetObjectResponse answer, long position) throws IOException {
            if (entityTag != null
                    && answer.eTag() != null
                    && !identity(answer.eTag()).equals(identity())) {
                throw place.replaced();
            }
            int status = answer.sdkHttpResponse().statusCode();
            String wanted = "bytes " + position + "-" + (end - 1) + "/" + size;
            boolean matches = status == HttpStatusCode.OK
                    ? position == 0 && Objects.equals(answer.contentLength(), size)
                    : status == PARTIAL_CONTENT && wanted.equals(answer.contentRange());
            if (!matches) {
                throw new IOException(place + ": asked for " + wanted + ", the store answered " + status + " with "
                        + Objects.requireNonNullElse(answer.contentRange(), "no range")
                        + ". Use an endpoint that serves ranges of the stored bytes.");
            }
        }

        @Override
        public void close() {
            ResponseInputStream<?> open = body;
            body = null;
            if (open != null) {
                connected.remove(this);
                try {
                    open.close();
                } catch (IOException | SdkException ignored) {
                    // No more is wanted from this connection.
                }
            }
        }
    }
}
