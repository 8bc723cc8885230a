package dev.fanfold.storage.s3;

import dev.fanfold.storage.Background;
import dev.fanfold.storage.ObjectWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/** Writes a small object in one request, and a large one in parts, which are sent while the next is filled. */
final class S3ObjectWriter extends ObjectWriter {
    private static final int PARTS_AT_ONCE = 2;

    private final S3Client client;
    private final ObjectKey place;
    private final PartSizes sizes;
    private final AwsRequestOverrideConfiguration completion;
    private byte[] buffer = {};
    private int filled;
    private int partsSent;
    private @Nullable Future<Upload> upload;

    /** The parts on their way, which give their buffers back. */
    private final Queue<Future<byte[]>> sending = new ArrayDeque<>();

    /** Takes the way to sign the request that completes an upload. */
    S3ObjectWriter(S3Client client, ObjectKey place, PartSizes sizes, AwsRequestOverrideConfiguration completion) {
        this.client = client;
        this.place = place;
        this.sizes = sizes;
        this.completion = completion;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        for (int done = 0; done < length; ) {
            if (filled == sizes.bytes(partsSent)) {
                sendPart();
                buffer = sending.size() > PARTS_AT_ONCE ? awaitOldest() : new byte[0];
            }
            int count = Math.min(length - done, sizes.bytes(partsSent) - filled);
            if (filled + count > buffer.length) {
                buffer = Arrays.copyOf(
                        buffer,
                        partsSent > 0 ? sizes.bytes(partsSent) : Math.min(sizes.bytes(0), 2 * (filled + count)));
            }
            System.arraycopy(bytes, offset + done, buffer, filled, count);
            filled += count;
            done += count;
        }
    }

    private void sendPart() {
        Future<Upload> started =
                upload != null ? upload : Background.start("upload", () -> Upload.start(client, place));
        upload = started;
        byte[] full = buffer;
        int length = filled;
        int number = ++partsSent;
        filled = 0;
        sending.add(Background.start("upload", () -> {
            Background.await(started).addPart(number, body(full, length), length);
            return full;
        }));
    }

    private byte[] awaitOldest() throws IOException {
        byte[] free = Background.await(sending.element());
        sending.remove();
        return free;
    }

    @Override
    public void commit() throws IOException {
        Future<Upload> started = upload;
        if (started == null) {
            place.request(
                    () -> client.putObject(put -> put.bucket(place.bucket()).key(place.key()), body(buffer, filled)));
            return;
        }
        sendPart();
        while (!sending.isEmpty()) {
            awaitOldest();
        }
        Background.await(started).complete(completion);
    }

    @Override
    public void close() throws IOException {
        Future<Upload> started = upload;
        if (started == null) {
            return;
        }
        upload = null;
        // A cancelled task is interrupted, and the SDK makes no request from such a thread.
        boolean interrupted = Thread.interrupted();
        try {
            // A part that lands after the abort would be kept.
            sending.forEach(S3ObjectWriter::succeeds);
            if (succeeds(started)) {
                Background.await(started).close();
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static boolean succeeds(Future<?> request) {
        try {
            Background.await(request);
            return true;
        } catch (IOException discarded) {
            return false;
        }
    }

    /** Unlike the SDK's bodies of bytes, this one makes no copy. */
    private static RequestBody body(byte[] bytes, int length) {
        return RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(bytes, 0, length), length, "application/octet-stream");
    }
}
