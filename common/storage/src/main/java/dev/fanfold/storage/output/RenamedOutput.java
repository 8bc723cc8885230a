package dev.fanfold.storage.output;

import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An output on a file system, which appears by one rename. The staging place lies beside it:
 *
 * <pre>
 * .fanfold-staging-JOB/attempts/   what the last stage's attempts write
 *                      new/        the winners' files under their final names; becomes the output
 *                      old/        the earlier output, from just before that
 * </pre>
 */
final class RenamedOutput extends OutputDirectory {
    private final Path target;
    private final URI assembled;
    private final Path old;

    RenamedOutput(Storage storage, OutputSpec spec, URI directory, URI stagingRoot) {
        super(storage, spec, directory, stagingRoot);
        this.target = Locations.toPath(directory);
        this.assembled = Locations.child(stagingRoot, "new/");
        this.old = Locations.toPath(stagingRoot).resolve("old");
    }

    @Override
    public void check() throws IOException {
        boolean exists = Files.exists(target);
        if (exists && !Files.isDirectory(target)) {
            throw refusal("exists and is not a directory.");
        }
        if (exists) {
            checkReplaceable(contents());
            checkRenamable();
        }
        Path above = LocalFiles.parent(target);
        while (!Files.exists(above)) {
            above = LocalFiles.parent(above);
        }
        if (!Files.isDirectory(above)) {
            throw refusal("cannot be made, because " + above + " is not a directory.");
        }
        if (!Files.isWritable(above)) {
            throw refusal("cannot be " + (exists ? "replaced" : "made") + ", because " + above + " is not writable."
                    + (exists ? " Name a new directory inside it." : ""));
        }
    }

    private void checkRenamable() throws IOException {
        String advice = ", and an output is replaced as a whole. Name a new directory inside it.";
        if (Files.isSameFile(target, Path.of(""))) {
            throw refusal("is the current directory" + advice);
        }
        Path parent = target.getParent();
        if (parent == null || isMountPoint(parent)) {
            throw refusal("is a mount point" + advice);
        }
    }

    private boolean isMountPoint(Path parent) {
        try {
            return !Files.getFileStore(target).equals(Files.getFileStore(parent));
        } catch (IOException noMountTable) {
            // As in a chroot. If it is one after all, the rename fails and harms nothing.
            return false;
        }
    }

    @Override
    boolean isStaged(Part part) throws IOException {
        return Files.exists(Locations.toPath(part.source()))
                ? hasSizeOf(part, part.source())
                : hasSizeOf(part, Locations.child(assembled, part.name()));
    }

    @Override
    boolean isPublished(List<Part> parts) throws IOException {
        return !Files.exists(Locations.toPath(assembled)) && super.isPublished(parts);
    }

    @Override
    void publish(List<Part> parts, ExtraFiles extras) throws IOException {
        for (Entry moved : storage.listTree(assembled)) {
            if (!OutputNames.isReserved(moved.name()) && !LocalFiles.isPartial(moved.name())) {
                extras.add(moved.name(), Locations.child(assembled, moved.name()));
            } else if (!OutputNames.isPart(moved.name())) {
                storage.delete(Locations.child(assembled, moved.name()));
            }
        }
        check();
        List<Entry> earlier = contents();
        checkNotEmptied(earlier, parts, extras);
        Path whole = assemble(parts, extras);
        requireAssembled(parts);
        if (Files.exists(target)) {
            copyPermissions(whole);
        }
        // An empty directory is left for the rename to replace, which then fails if something was put there meanwhile.
        if (!earlier.isEmpty()) {
            // This path leads nowhere once new/ has become the output, so a process that was paused until another had
            // finished the commit cannot move the result aside.
            Path aside = whole.resolve("..").resolve(old.getFileName());
            LocalFiles.deleteTree(aside);
            LocalFiles.rename(target, aside);
        }
        try {
            LocalFiles.rename(whole, target);
        } catch (IOException e) {
            restoreEarlier();
            throw e;
        }
        LocalFiles.syncDirectory(LocalFiles.parent(target));
    }

    private Path assemble(List<Part> parts, ExtraFiles extras) throws IOException {
        Path whole = Locations.toPath(assembled);
        LocalFiles.createDirectories(whole, true);
        for (Part part : parts) {
            Path source = Locations.toPath(part.source());
            if (Files.exists(source)) {
                LocalFiles.rename(source, whole.resolve(part.name()));
            }
        }
        Set<Path> changed = new HashSet<>(List.of(whole));
        for (Map.Entry<String, URI> extra : extras.sources().entrySet()) {
            Path file = Locations.toPath(Locations.child(assembled, extra.getKey()));
            if (changed.add(LocalFiles.parent(file))) {
                LocalFiles.createDirectories(LocalFiles.parent(file), true);
            }
            LocalFiles.rename(Locations.toPath(extra.getValue()), file);
        }
        extras.writeList(assembled);
        Files.createFile(whole.resolve(OutputNames.SUCCESS));
        for (Path each : changed) {
            LocalFiles.syncDirectory(each);
        }
        return whole;
    }

    /** If another process has published the parts meanwhile, this one has only made an empty {@code new/} again. */
    private void requireAssembled(List<Part> parts) throws IOException {
        for (Part part : parts) {
            if (!hasSizeOf(part, Locations.child(assembled, part.name()))) {
                throw overtaken();
            }
        }
    }

    /** A directory that its owner closed to others must not open by being replaced. */
    private void copyPermissions(Path whole) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(whole, PosixFileAttributeView.class);
        if (view != null && !view.readAttributes().permissions().equals(Files.getPosixFilePermissions(target))) {
            view.setPermissions(Files.getPosixFilePermissions(target));
        }
    }

    @Override
    public void abort() throws IOException {
        restoreEarlier();
        super.abort();
    }

    /** While the new output has not moved in, the old one is whole; afterwards it may be half deleted. */
    private void restoreEarlier() throws IOException {
        if (Files.exists(old) && Files.exists(Locations.toPath(assembled)) && !Files.exists(target)) {
            LocalFiles.rename(old, target);
            LocalFiles.syncDirectory(LocalFiles.parent(target));
        }
    }
}
