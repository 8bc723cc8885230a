package dev.fanfold.storage.served;

import dev.fanfold.protocol.RefusedException;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.ObjectWriter;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.served.Wire.Fields;
import dev.fanfold.storage.served.Wire.Operation;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.zip.CRC32C;

/** Answers the requests of a {@link ServedStorage}. The web server around it checks the token. */
public final class StorageServer {
    public static final String PATH = "/storage/1";

    /** An object up to this size is sent with its opening, and a larger one's head. */
    private static final int SMALL_BYTES = 64 << 10;

    private static final int HEAD_BYTES = 8 << 10;

    private final Storage storage;
    private final Guard guard;

    /** An answer, whose body the caller sends and closes. If reading that fails, it must break the connection. */
    public record Reply(int status, long length, InputStream body) {}

    public StorageServer(Storage storage, Guard guard) {
        this.storage = storage;
        this.guard = guard;
    }

    /** Reads a request's body to its end, so that a client which is still sending learns why it has failed. */
    public Reply answer(InputStream request) throws IOException {
        Reply reply;
        try {
            reply = perform(new DataInputStream(request));
        } catch (IOException | RefusedException | IllegalArgumentException e) {
            reply = reply(Wire.FAILED, out -> Wire.writeFailure(out, e));
        }
        try {
            request.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            reply.body().close();
            throw e;
        }
        return reply;
    }

    private Reply perform(DataInputStream in) throws IOException {
        Operation operation = Operation.valueOf(in.readUTF());
        URI location = Wire.readLocation(in);
        guard.require(location, rightFor(operation));
        return switch (operation) {
            case OPEN -> ok(out -> open(location, in.readBoolean(), out));
            case READ -> read(location, in.readLong(), in.readLong());
            case CREATE -> ok(out -> create(location, in));
            case DELETE -> ok(out -> storage.delete(location));
            case LIST -> ok(out -> Wire.writeEntries(out, guard.visible(location, storage.list(location))));
            case STAT ->
                ok(out -> Wire.writeEntries(out, storage.stat(location).stream().toList()));
            case FINGERPRINT -> ok(out -> out.writeUTF(Fingerprint.of(storage, location)));
            case CONTAINS -> ok(out -> out.writeBoolean(storage.contains(location, granted(in, Right.SEE))));
            case LINK ->
                ok(out -> out.writeBoolean(storage.link(location, granted(in, Right.WRITE), in.readBoolean())));
            case COPY -> ok(out -> storage.copy(location, granted(in, Right.WRITE), in.readBoolean(), () -> {}));
            case CRC32C -> ok(out -> out.writeLong(storage.crc32c(location, () -> {})));
        };
    }

    private static Right rightFor(Operation operation) {
        return switch (operation) {
            case STAT, FINGERPRINT, CONTAINS -> Right.SEE;
            case LIST -> Right.LIST;
            case OPEN, READ, CRC32C, COPY -> Right.READ;
            case LINK -> Right.LINK;
            case CREATE, DELETE -> Right.WRITE;
        };
    }

    private URI granted(DataInputStream in, Right right) throws IOException {
        URI location = Wire.readLocation(in);
        guard.require(location, right);
        return location;
    }

    /** The identity is taken after the head was read, and so vouches for it. */
    private void open(URI location, boolean withHead, DataOutputStream out) throws IOException {
        try (ObjectReader object = storage.open(location);
                InputStream head =
                        object.read(0, !withHead ? 0 : object.size() <= SMALL_BYTES ? SMALL_BYTES : HEAD_BYTES)) {
            byte[] bytes = head.readAllBytes();
            out.writeLong(object.size());
            out.writeUTF(object.identity());
            out.write(bytes);
        }
    }

    private Reply read(URI location, long from, long to) throws IOException {
        if (from < 0 || to <= from) {
            throw new IOException("The range from " + from + " to " + to + " holds no bytes.");
        }
        ObjectReader object = storage.open(location);
        try {
            if (object.size() <= from) {
                throw new IOException("The file was cut short at byte " + object.size() + " while it was read.");
            }
            InputStream range = new BufferedInputStream(object.read(from, to)) {
                @Override
                public void close() throws IOException {
                    try (object) {
                        super.close();
                    }
                }
            };
            // A disk's error in mid-answer looks like a broken link. The client asks again from there, and learns it
            // here.
            range.mark(1);
            int unused = range.read();
            range.reset();
            return new Reply(Wire.OK, Math.min(to, object.size()) - from, range);
        } catch (IOException | RuntimeException e) {
            object.close();
            throw e;
        }
    }

    private void create(URI location, DataInputStream in) throws IOException {
        try (ObjectWriter writer = storage.create(location, in.readBoolean())) {
            byte[] block = new byte[0];
            for (int length; (length = in.readInt()) != Wire.COMMIT; ) {
                if (length < 0 || length > Wire.BLOCK_BYTES) {
                    throw new IOException("An upload has a frame of " + length + " bytes.");
                }
                block = block.length < length ? new byte[length] : block;
                in.readFully(block, 0, length);
                writer.write(block, 0, length);
            }
            writer.commit();
        }
    }

    private static Reply ok(Fields fields) throws IOException {
        return reply(Wire.OK, fields);
    }

    private static Reply reply(int status, Fields fields) throws IOException {
        byte[] body = Wire.toBytes(fields);
        return new Reply(status, body.length, new ByteArrayInputStream(body));
    }
}
