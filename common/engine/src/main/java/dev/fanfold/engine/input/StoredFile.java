package dev.fanfold.engine.input;

import dev.fanfold.api.InputFile;
import dev.fanfold.api.Text;
import dev.fanfold.api.UsageException;
import dev.fanfold.engine.task.Dependencies;
import dev.fanfold.engine.task.LocalDirectories;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.storage.FileIdentity;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.NotServedException;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.TypedNames;
import dev.fanfold.storage.listing.ListedFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file as a job's own code sees it. Its errors are plain I/O errors, so that the job decides what they mean. */
public final class StoredFile implements InputFile {
    /** The size of a file that is read to its end, wherever that is. */
    static final long ANY_SIZE = Long.MAX_VALUE;

    private final TaskResources resources;
    private final ListedFile listed;
    private final int ordinal;
    private final Opener opener;
    private final boolean member;
    private @Nullable Text name;
    private @Nullable Path copyFolder;
    private @Nullable Path copy;

    /** Opens a file's bytes, any number of times. */
    @FunctionalInterface
    interface Opener {
        ObjectReader open() throws IOException;
    }

    private StoredFile(TaskResources resources, ListedFile listed, int ordinal, Opener opener, boolean member) {
        this.resources = resources;
        this.listed = listed;
        this.ordinal = ordinal;
        this.opener = opener;
        this.member = member;
    }

    /** Returns a file of the plan, of which a task can read nothing but the planned bytes. */
    public static StoredFile planned(TaskResources resources, PlannedFile file) {
        return new StoredFile(
                resources, file.listed(), file.ordinal(), () -> PlannedReader.open(resources, file), false);
    }

    /** Returns an entry of the plan's list of all files, which may stand for a member of an archive. */
    public static StoredFile ofListing(TaskResources resources, PlannedFile entry) {
        PlannedFile.Members members = entry.members();
        String path = members == null ? null : members.only();
        if (members == null || path == null) {
            return planned(resources, entry);
        }
        StoredFile archive = planned(resources, entry);
        Opener opener = () -> MemberReader.openOne(resources, archive, members, entry.ordinal());
        return archive.member(path, entry.ordinal(), ANY_SIZE, opener);
    }

    /** Returns a file that is read as it is found, as by the planner, whose looks decide nothing about the result. */
    public static StoredFile unchecked(TaskResources resources, ListedFile listed, int ordinal) {
        return new StoredFile(resources, listed, ordinal, () -> resources.openInput(listed.location()), false);
    }

    /** Returns a file that is none of the job's input. */
    public static StoredFile other(TaskResources resources, URI location, String encodedName) {
        Opener opener = () -> {
            try {
                return resources.storage().open(location);
            } catch (NotServedException e) {
                // The job would take this for a file that cannot be read.
                throw resources.fatal(
                        new UsageException(
                                Locations.display(encodedName)
                                        + " is none of the job's inputs, which are all that the coordinator serves to other machines. Make it one, as checksum's --root does, or run the job locally."));
            }
        };
        return new StoredFile(resources, new ListedFile(location, encodedName, ANY_SIZE, ""), -1, opener, false);
    }

    /** Returns a member of this archive. Its location has its ordinal too, since a path may come twice. */
    StoredFile member(String path, int memberOrdinal, long size, Opener content) {
        String below = '/' + Locations.encode(TypedNames.toBytes(path));
        URI location = URI.create(listed.location() + below + '#' + memberOrdinal);
        ListedFile member = new ListedFile(location, listed.name() + below, size, "");
        return new StoredFile(resources, member, memberOrdinal, content, true);
    }

    @Override
    public Text name() {
        if (name == null) {
            name = Text.of(listed.nameBytes());
        }
        return name;
    }

    @Override
    public URI location() {
        return listed.location();
    }

    @Override
    public int ordinal() {
        resources.dependencies().add(Dependencies.Kind.ORDINALS);
        return ordinal;
    }

    @Override
    public InputStream open() throws IOException {
        ObjectReader reader = opener.open();
        try {
            return new PulsingStream(reader.read(0, listed.size()), resources) {
                /** Closing is what checks the file, and a job may forget it. */
                @Override
                protected void afterRead(int count) throws IOException {
                    if (count < 0) {
                        reader.close();
                    }
                }

                @Override
                public void close() throws IOException {
                    try (reader) {
                        super.close();
                    }
                }
            };
        } catch (IOException e) {
            reader.close();
            throw e;
        }
    }

    @Override
    public Path localPath() throws IOException {
        if (!member && !resources.storage().isRemote(location())) {
            return Locations.toPath(location());
        }
        if (copy == null) {
            Path folder = LocalDirectories.createPrivate(resources.directory("copies"), "file-");
            copyFolder = folder;
            boolean plainFile = !member && Locations.isFile(location());
            String baseName = listed.name().substring(listed.name().lastIndexOf('/') + 1);
            Path target = plainFile
                    ? mirror(Locations.toPath(location()), folder)
                    : Locations.toPath(Locations.child(folder.toUri(), baseName));
            try (InputStream in = open()) {
                Files.copy(in, target);
            }
            if (plainFile && !listed.identity().isEmpty()) {
                Files.setLastModifiedTime(target, FileIdentity.modified(listed.identity()));
            }
            copy = target;
        }
        return copy;
    }

    /** Makes a file's folders again below another, spelled as they are unless that would lead out of it. */
    private static Path mirror(Path file, Path folder) throws IOException {
        Path place = folder;
        for (Path name : file) {
            if (!place.resolve(name).normalize().startsWith(folder.normalize())) {
                return mirror(file.normalize(), folder);
            }
            place = Files.createDirectories(place).resolve(name);
        }
        return place;
    }

    /** Returns a text that differs once the file has another place, name or content. */
    public String state() {
        return listed.location() + " " + listed.name() + " " + listed.identity();
    }

    @Override
    public String toString() {
        return Locations.display(listed.name());
    }

    long size() {
        return listed.size();
    }

    ObjectReader openObject() throws IOException {
        return opener.open();
    }

    void deleteCopy() throws IOException {
        if (copyFolder != null) {
            LocalFiles.deleteTree(copyFolder);
            copyFolder = null;
            copy = null;
        }
    }
}
