package dev.fanfold.storage.served;

import dev.fanfold.protocol.RefusedException;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.NotServedException;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.ArrayList;
import java.util.List;

/**
 * What both ends agree on. A request is a POST to {@link StorageServer#PATH} whose body is an {@link Operation}'s name,
 * a location and the operation's arguments. Locations travel in the body, where no server or proxy normalises them.
 */
final class Wire {
    static final int OK = 200;

    /** The operation has failed, and the body says how. Any other status means that it was not tried. */
    static final int FAILED = 409;

    /** An upload is a series of frames, each a length and as many bytes. This length ends it and commits the object. */
    static final int COMMIT = -1;

    static final int BLOCK_BYTES = 256 << 10;

    private static final int MAX_REASON_CHARS = 8000;

    enum Operation {
        OPEN,
        READ,
        CREATE,
        DELETE,
        LIST,
        STAT,
        FINGERPRINT,
        CONTAINS,
        LINK,
        COPY,
        CRC32C
    }

    private enum Failure {
        MISSING,
        NOT_SERVED,
        DENIED,
        NOT_A_DIRECTORY,
        FILE_SYSTEM,
        REFUSED,
        OTHER
    }

    /** Writes some values. */
    @FunctionalInterface
    interface Fields {
        Fields NONE = out -> {};

        void writeTo(DataOutputStream out) throws IOException;
    }

    private Wire() {}

    static byte[] toBytes(Fields fields) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        fields.writeTo(new DataOutputStream(bytes));
        return bytes.toByteArray();
    }

    static byte[] request(Operation operation, URI location, Fields arguments) throws IOException {
        return toBytes(out -> {
            out.writeUTF(operation.name());
            writeLocation(out, location);
            arguments.writeTo(out);
        });
    }

    static void writeLocation(DataOutputStream out, URI location) throws IOException {
        out.writeUTF(location.toASCIIString());
    }

    static URI readLocation(DataInputStream in) throws IOException {
        return URI.create(in.readUTF());
    }

    static void writeEntries(DataOutputStream out, List<Entry> entries) throws IOException {
        out.writeInt(entries.size());
        for (Entry entry : entries) {
            out.writeUTF(entry.name());
            out.writeUTF(entry.kind().name());
            out.writeLong(entry.size());
            out.writeUTF(entry.identity());
            out.writeLong(entry.modifiedMillis());
        }
    }

    static List<Entry> readEntries(DataInputStream in) throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            entries.add(new Entry(
                    in.readUTF(), Entry.Kind.valueOf(in.readUTF()), in.readLong(), in.readUTF(), in.readLong()));
        }
        return entries;
    }

    static void writeFailure(DataOutputStream out, Exception failure) throws IOException {
        String reason =
                failure instanceof IOException io ? LocalFiles.reason(io) : String.valueOf(failure.getMessage());
        out.writeUTF(kindOf(failure).name());
        out.writeUTF(failure instanceof FileSystemException named ? String.valueOf(named.getFile()) : "");
        out.writeUTF(reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS)));
    }

    private static Failure kindOf(Exception failure) {
        if (failure instanceof NoSuchFileException) {
            return Failure.MISSING;
        }
        if (failure instanceof NotServedException) {
            return Failure.NOT_SERVED;
        }
        if (failure instanceof AccessDeniedException) {
            return Failure.DENIED;
        }
        if (failure instanceof NotDirectoryException) {
            return Failure.NOT_A_DIRECTORY;
        }
        if (failure instanceof FileSystemException) {
            return Failure.FILE_SYSTEM;
        }
        return failure instanceof RefusedException ? Failure.REFUSED : Failure.OTHER;
    }

    /** Returns the coordinator's failure as the kind that it was there, or throws it if that is unchecked. */
    static IOException readFailure(DataInputStream in) throws IOException {
        Failure kind = Failure.valueOf(in.readUTF());
        String file = in.readUTF();
        String reason = in.readUTF();
        return switch (kind) {
            case MISSING -> new NoSuchFileException(file, null, reason);
            case NOT_SERVED -> new NotServedException(file, reason);
            case DENIED -> new AccessDeniedException(file, null, reason);
            case NOT_A_DIRECTORY -> new NotDirectoryException(file);
            case FILE_SYSTEM -> new FileSystemException(file, null, reason);
            case REFUSED -> throw new RefusedException(reason);
            case OTHER -> new IOException("On the coordinator: " + reason);
        };
    }
}
