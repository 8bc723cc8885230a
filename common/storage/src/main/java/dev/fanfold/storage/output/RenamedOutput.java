package dev.fanfold.storage.output;

import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Privacy;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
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
    public void prepare(Privacy privacy) throws IOException {
        privacy.close(Locations.toPath(stagingRoot));
    }

    @Override
    Map<String, Long> gathered() throws IOException {
        return TaskFiles.sizesBelow(storage, assembled);
    }

    @Override
    boolean isPublished(List<TaskOutput> winners, List<StagedPart> parts) throws IOException {
        return !Files.exists(Locations.toPath(assembled)) && super.isPublished(winners, parts);
    }

    @Override
    boolean consistsOf(List<StagedFile> files) throws IOException {
        NavigableSet<String> extras = ExtraFiles.among(files);
        Map<String, Long> sizes = new HashMap<>();
        for (Entry entry : storage.listTree(directory)) {
            if (!OutputNames.isFinders(entry) || extras.contains(entry.name())) {
                sizes.put(entry.name(), entry.kind() == Entry.Kind.FILE ? entry.size() : -1);
            }
        }
        sizes.remove(OutputNames.EXTRA_FILES);
        if (Files.exists(Locations.toPath(assembled))
                || sizes.remove(OutputNames.SUCCESS) == null
                || !files.stream().allMatch(file -> Objects.equals(sizes.remove(file.name()), file.bytes()))
                || !sizes.isEmpty()
                || !ExtraFiles.readList(storage, directory).equals(extras)) {
            return false;
        }
        for (StagedFile file : files) {
            // A reused part is a link to the one in the output, and so is not read.
            if (Files.mismatch(Locations.toPath(file.source()), Locations.toPath(inOutput(file.name()))) >= 0) {
                return false;
            }
        }
        return true;
    }

    @Override
    void publish(List<StagedFile> files, boolean empty) throws IOException {
        check();
        checkNotEmptied(contents(), empty);
        boolean occupied = !storage.list(directory).isEmpty();
        Path whole = assemble(files);
        requireAssembled(files);
        if (Files.exists(target)) {
            // A directory that its owner closed to others must not open by being replaced.
            Privacy.copy(target, whole);
        } else if (Files.exists(old)) {
            Privacy.copy(old, whole);
        }
        // An empty directory is left for the rename to replace, which then fails if something was put there meanwhile.
        if (occupied) {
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

    private Path assemble(List<StagedFile> files) throws IOException {
        Path whole = Locations.toPath(assembled);
        Set<String> names = new HashSet<>(List.of(OutputNames.SUCCESS));
        files.forEach(file -> names.add(file.name()));
        keepOnly(names, "");
        LocalFiles.createDirectories(whole, true);
        Set<Path> changed = new HashSet<>(List.of(whole));
        Map<Object, Path> identities = new HashMap<>();
        for (StagedFile file : files) {
            Path place = Locations.toPath(Locations.child(assembled, file.name()));
            makeFolder(LocalFiles.parent(place), changed, identities);
            // One that an earlier try has moved counts as renamed.
            LocalFiles.rename(Locations.toPath(file.source()), place);
        }
        NavigableSet<String> extras = ExtraFiles.among(files);
        if (!extras.isEmpty()) {
            ExtraFiles.writeList(storage, Locations.child(assembled, OutputNames.EXTRA_FILES), extras);
        }
        Files.write(whole.resolve(OutputNames.SUCCESS), new byte[0]);
        for (Path each : changed) {
            LocalFiles.syncDirectory(each);
        }
        return whole;
    }

    /** Makes a folder and those above it, and notes each, to be synced once when all are filled. */
    private void makeFolder(Path folder, Set<Path> made, Map<Object, Path> identities) throws IOException {
        if (!made.add(folder)) {
            return;
        }
        makeFolder(LocalFiles.parent(folder), made, identities);
        LocalFiles.createDirectories(folder, false);
        Path same = identities.put(
                Files.readAttributes(folder, BasicFileAttributes.class).fileKey(), folder);
        if (same != null) {
            throw refusal("cannot hold both the folders " + same.getFileName() + " and " + folder.getFileName()
                    + ", which its file system takes for one. Choose a file system that tells them apart.");
        }
    }

    /** An earlier try may have gathered files of a task that has run again since. Returns whether anything is kept. */
    private boolean keepOnly(Set<String> names, String below) throws IOException {
        boolean kept = false;
        for (Entry entry : storage.list(Locations.child(assembled, below))) {
            String path = below + entry.segment();
            if (entry.isDirectory() ? keepOnly(names, path) : names.contains(path)) {
                kept = true;
            } else {
                storage.delete(Locations.child(assembled, path));
            }
        }
        return kept;
    }

    /** If another process has published the parts meanwhile, this one has only made an empty {@code new/} again. */
    private void requireAssembled(List<StagedFile> files) throws IOException {
        for (StagedFile file : files) {
            if (!hasSizeOf(file, Locations.child(assembled, file.name()))) {
                throw overtaken();
            }
        }
    }

    @Override
    boolean canBeUndone() {
        return true;
    }

    @Override
    public boolean abort() throws IOException {
        if (!restoreEarlier()) {
            return false;
        }
        deleteStaging();
        return true;
    }

    /** The parts go first, so that a later commit finds either all of the staging place or a part missing. */
    @Override
    void deleteStaging() throws IOException {
        storage.delete(staging());
        storage.delete(old.toUri());
        storage.delete(stagingRoot);
    }

    /**
     * While the new output has not moved in, the old one is whole; afterwards it may be half deleted. Returns false if
     * it has to stay aside, because something that is no job's result has taken its place.
     */
    private boolean restoreEarlier() throws IOException {
        if (storage.stat(old.toUri()).isEmpty()
                || storage.stat(assembled).isEmpty()
                || storage.stat(inOutput(OutputNames.SUCCESS)).isPresent()) {
            return true;
        }
        if (!storage.list(directory).isEmpty()) {
            return false;
        }
        LocalFiles.rename(old, target);
        LocalFiles.syncDirectory(LocalFiles.parent(target));
        return true;
    }
}
