package dev.fanfold.engine.input;

import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.archive.Archive;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Gives the members of an archive that are input as files, one at a time. A member is unpacked first, into memory or if
 * it is large into scratch space, since formats read a file's head before they read the file.
 */
final class MemberReader implements Closeable {
    private static final int MEMORY_BYTES = 4 << 20;

    private final TaskResources resources;
    private final StoredFile file;
    private final boolean hiddenToo;
    private final ObjectReader object;
    private final Archive archive;
    private int ordinal;
    private String path = "";
    private long offset;
    private volatile long position;
    private @Nullable Path unpacked;

    MemberReader(TaskResources resources, StoredFile file, PlannedFile.Members members) throws IOException {
        this.resources = resources;
        this.file = file;
        this.hiddenToo = members.hiddenToo();
        this.ordinal = members.firstOrdinal() - 1;
        this.object = file.openObject();
        try {
            this.archive = Archive.open(file.toString(), object, file.size(), at -> {
                resources.pulse();
                position = at;
            });
        } catch (IOException | RuntimeException e) {
            object.close();
            throw e;
        }
    }

    /** Opens one member, which takes reading a tar file up to it. */
    static ObjectReader openOne(TaskResources resources, StoredFile file, PlannedFile.Members members, int ordinal)
            throws IOException {
        try (MemberReader reader = new MemberReader(resources, file, members)) {
            while (reader.next()) {
                if (reader.ordinal == ordinal) {
                    // It stays open when its copy is deleted.
                    return reader.unpack().openObject();
                }
            }
        }
        throw new NoSuchFileException(file.toString());
    }

    /** Reads all that could keep the members from being listed, which in a tar file is everything. */
    static void checkSound(TaskResources resources, StoredFile file, PlannedFile.Members members) throws IOException {
        try (MemberReader reader = new MemberReader(resources, file, members)) {
            while (reader.next()) {
                resources.pulse();
            }
        }
    }

    boolean next() throws IOException {
        deleteUnpacked();
        for (Archive.Member member; (member = archive.next()) != null; ) {
            if (member.isInput(hiddenToo)) {
                ordinal++;
                path = member.path();
                offset = member.offset();
                return true;
            }
        }
        return false;
    }

    /** Returns whether the member falls to a slice of the archive. One whose offset is out of range does to some. */
    boolean fallsTo(Slice slice) {
        return (offset >= slice.from() || slice.from() == 0) && (offset < slice.to() || slice.isLast());
    }

    /** Returns about how far the stored archive has been read. */
    long position() {
        return position;
    }

    /** Names the member for a message. */
    String name() {
        return file + "/" + path;
    }

    /** Returns the member, which lasts until the next. */
    StoredFile unpack() throws IOException {
        if (Archive.isArchive(path)) {
            throw TaskFailure.badInput(name() + " is an archive inside an archive. Unpack " + file + " first.");
        }
        try (InputStream in = archive.content()) {
            byte[] start = in.readNBytes(MEMORY_BYTES);
            if (start.length < MEMORY_BYTES) {
                return file.member(path, ordinal, start.length, () -> new InMemory(start));
            }
            Path copy = Files.createTempFile(resources.directory("members"), null, null);
            unpacked = copy;
            try (OutputStream out = Files.newOutputStream(copy)) {
                out.write(start);
                new PulsingStream(in, resources).transferTo(out);
            }
            return file.member(
                    path, ordinal, Files.size(copy), () -> resources.storage().open(copy.toUri()));
        }
    }

    @Override
    public void close() throws IOException {
        try (object;
                archive) {
            deleteUnpacked();
        }
    }

    private void deleteUnpacked() throws IOException {
        if (unpacked != null) {
            Files.delete(unpacked);
            unpacked = null;
        }
    }

    private static final class InMemory implements ObjectReader {
        private final byte[] bytes;

        InMemory(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public long size() {
            return bytes.length;
        }

        @Override
        public String identity() {
            return "";
        }

        @Override
        public InputStream read(long from, long to) {
            int end = (int) Math.min(to, bytes.length);
            int start = (int) Math.min(from, end);
            return new ByteArrayInputStream(bytes, start, end - start);
        }

        @Override
        public void close() {}
    }
}
