package dev.fanfold.storage.output;

import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Privacy;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One job's output directory, from the first check to the commit. The object holds no state: what a crash leaves in
 * storage is enough for another, made from the same arguments, to go on.
 */
public abstract sealed class OutputDirectory permits RenamedOutput, CopiedOutput {
    final Storage storage;
    final OutputSpec spec;

    /** Where the output is, with no link in the way. */
    final URI directory;

    /** Holds all that the job has written for its output until the commit ends. */
    final URI stagingRoot;

    OutputDirectory(Storage storage, OutputSpec spec, URI directory, URI stagingRoot) {
        this.storage = storage;
        this.spec = spec;
        this.directory = directory;
        this.stagingRoot = stagingRoot;
    }

    /** Takes a job id that is a plain name and that no other job anywhere has, since it names the staging place. */
    public static OutputDirectory of(Storage storage, OutputSpec spec, String jobId) {
        String staging = OutputNames.STAGING_PREFIX + jobId + '/';
        URI directory = URI.create(key(spec));
        if (Locations.isFile(directory)) {
            Path parent = Locations.toPath(directory).getParent();
            URI beside = parent == null ? directory : parent.toUri();
            return new RenamedOutput(storage, spec, directory, Locations.child(beside, staging));
        }
        return new CopiedOutput(storage, spec, directory, Locations.child(directory, staging));
    }

    /** Returns the same text for every spelling of one output. If one key starts with another, the outputs overlap. */
    public static String key(OutputSpec spec) {
        return key(spec.directory());
    }

    /** As {@link #key(OutputSpec)}, for any location. */
    public static String key(URI location) {
        URI directory = location;
        if (Locations.isFile(directory)) {
            Path path = Locations.toPath(directory);
            try {
                directory = LocalFiles.realPath(path).toUri();
            } catch (IOException unreachable) {
                // No job can hold such a path, and the check says why.
                directory = path.toUri();
            }
        }
        return Locations.encode(
                Locations.decode(Locations.asDirectory(directory).toString()));
    }

    /** Returns the directory below which attempts at the last stage must write. */
    public final URI staging() {
        return Locations.child(stagingRoot, OutputNames.ATTEMPTS);
    }

    /**
     * Looks whether the job may write here, and changes nothing.
     *
     * @throws RefusedException if it may not
     */
    public abstract void check() throws IOException;

    /** Says who may see what is staged, before any attempt writes. In an object store the bucket's rules decide. */
    public void prepare(Privacy privacy) throws IOException {}

    /**
     * Makes the winners' parts and files the output, and tries to delete the staging place, which {@link #abort} can
     * still do later. After a failure or a crash at any point, and after success, calling it again with the same
     * winners gives the same output.
     *
     * @param winners of the last stage, in task order
     * @throws RefusedException if the result may not replace what is there now, which is then untouched
     * @throws MissingPartException if something that a winner stored is lost; this call has changed nothing
     * @throws UnfinishedCommitException if storage failed, and {@link #abort} may be unable to undo the commit
     */
    public final void commit(List<TaskOutput> winners, boolean hadoopNames) throws IOException {
        try {
            publishOnce(winners, partsOf(winners, hadoopNames));
        } catch (MissingPartException lost) {
            throw lost;
        } catch (IOException e) {
            throw canBeUndone() ? e : new UnfinishedCommitException(e);
        }
        tidyUp();
    }

    /**
     * Stands in for {@link #commit} if the output may be replaced, but holds the winners' very files already. It then
     * stays untouched.
     *
     * @return false if a commit is needed, in which case nothing has changed
     * @throws MissingPartException as {@link #commit} does
     */
    public final boolean leaveIfSame(List<TaskOutput> winners, boolean hadoopNames) throws IOException {
        if (!spec.overwrite()) {
            return false;
        }
        List<List<StagedPart>> parts = partsOf(winners, hadoopNames);
        List<StagedFile> files = new ArrayList<>();
        parts.forEach(ofTask -> ofTask.forEach(part -> files.add(part.file())));
        try {
            files.addAll(requireStaged(winners, parts));
        } catch (MissingPartException perhapsCommitted) {
            return false;
        }
        if (!consistsOf(files)) {
            return false;
        }
        tidyUp();
        return true;
    }

    private void tidyUp() {
        try {
            deleteStaging();
        } catch (IOException leftOver) {
            // The output is whole, so the job has succeeded. A losing attempt may still be writing here.
        }
    }

    /**
     * Undoes an unfinished commit, and deletes the staging place.
     *
     * @return false if that stays, because it holds the only whole copy of a result
     */
    public abstract boolean abort() throws IOException;

    /** Finishes a commit that {@link #abort} cannot undo, for a job whose process is gone. */
    public void finishAbandoned() throws IOException {}

    /** Returns the sizes of the files that an earlier try has moved from where their tasks stored them, by name. */
    abstract Map<String, Long> gathered() throws IOException;

    /** Takes the parts, followed by the added files, and whether they hold no record and no added file. */
    abstract void publish(List<StagedFile> files, boolean empty) throws IOException;

    /** Returns whether the output is sure to be whole, and to hold these files' bytes and nothing else. */
    abstract boolean consistsOf(List<StagedFile> files) throws IOException;

    abstract boolean canBeUndone();

    abstract void deleteStaging() throws IOException;

    /** Returns each winner's parts. If there is none, the first winner's empty object stands in for them. */
    private List<List<StagedPart>> partsOf(List<TaskOutput> winners, boolean hadoopNames) throws IOException {
        List<List<StagedPart>> parts = new ArrayList<>();
        for (TaskOutput winner : winners) {
            String usualName = OutputNames.part(parts.size(), winners.size(), hadoopNames, spec.compression());
            try {
                parts.add(PartLists.read(storage, winner, usualName));
            } catch (NoSuchFileException lost) {
                throw new MissingPartException(parts.size(), String.valueOf(lost.getFile()));
            }
        }
        if (parts.stream().allMatch(List::isEmpty)) {
            parts.set(
                    0,
                    List.of(new StagedPart(OutputNames.NO_PARTS, winners.get(0).location(), 0, 0, 0)));
        }
        return parts;
    }

    private void publishOnce(List<TaskOutput> winners, List<List<StagedPart>> partsByTask) throws IOException {
        List<StagedPart> parts = partsByTask.stream().flatMap(List::stream).toList();
        List<StagedFile> extras;
        try {
            extras = requireStaged(winners, partsByTask);
        } catch (MissingPartException lost) {
            if (isPublished(winners, parts)) {
                return;
            }
            throw lost;
        }
        ExtraFiles.checkNames(parts, extras);
        boolean empty = extras.isEmpty() && winners.stream().allMatch(winner -> winner.records() == 0);
        publish(
                Stream.concat(parts.stream().map(StagedPart::file), extras.stream())
                        .toList(),
                empty);
    }

    /** Returns the added files. */
    private List<StagedFile> requireStaged(List<TaskOutput> winners, List<List<StagedPart>> partsByTask)
            throws IOException {
        Map<String, Long> gathered = gathered();
        List<StagedFile> extras = new ArrayList<>();
        for (int task = 0; task < winners.size(); task++) {
            TaskOutput winner = winners.get(task);
            Map<URI, Long> sizes = PartLists.laterSizes(storage, winner);
            storage.stat(winner.location()).ifPresent(first -> sizes.put(winner.location(), first.size()));
            for (StagedPart part : partsByTask.get(task)) {
                if (sizes.getOrDefault(part.source(), gathered.getOrDefault(part.name(), -1L)) != part.bytes()) {
                    throw new MissingPartException(task, Locations.display(part.source()));
                }
            }
            try {
                extras.addAll(TaskFiles.find(storage, winner, gathered));
            } catch (NoSuchFileException lost) {
                throw new MissingPartException(task, String.valueOf(lost.getFile()));
            }
        }
        return extras;
    }

    /** Returns whether the output is this very result. Nothing in it names its job, so only its bytes can tell. */
    boolean isPublished(List<TaskOutput> winners, List<StagedPart> parts) throws IOException {
        if (storage.stat(inOutput(OutputNames.SUCCESS)).isEmpty()) {
            return false;
        }
        Set<String> others = ExtraFiles.readList(storage, directory);
        contents().stream().map(Entry::name).filter(OutputNames::isPart).forEach(others::add);
        for (StagedPart part : parts) {
            URI published = inOutput(part.name());
            if (!hasSizeOf(part.file(), published) || storage.crc32c(published, () -> {}) != part.checksum()) {
                return false;
            }
            others.remove(part.name());
        }
        return others.stream().noneMatch(OutputNames::isReserved) && areAddedBy(winners, others);
    }

    private boolean areAddedBy(List<TaskOutput> winners, Set<String> files) throws IOException {
        long reported = 0;
        for (TaskOutput winner : winners) {
            Long checksum = winner.filesChecksum();
            if (checksum == null && winner.files() != null) {
                // A report of release 0.1.0 does not say what its files were.
                return !files.isEmpty() && storage.stat(winner.location()).isEmpty();
            }
            reported += checksum == null ? 0 : checksum;
        }
        List<String> lines = new ArrayList<>();
        for (String name : files) {
            Optional<Entry> found = storage.stat(inOutput(name)).filter(entry -> !entry.isDirectory());
            if (found.isEmpty()) {
                return false;
            }
            lines.add(TaskFiles.line(found.get().size(), storage.crc32c(inOutput(name), () -> {}), name));
        }
        return TaskFiles.checksum(lines) == reported;
    }

    final URI inOutput(String path) {
        return Locations.child(directory, path);
    }

    final boolean hasSizeOf(StagedFile file, URI object) throws IOException {
        Optional<Entry> found = storage.stat(object);
        return found.isPresent() && found.get().size() == file.bytes();
    }

    /** Returns what lies directly in the directory and counts as its content. */
    List<Entry> contents() throws IOException {
        return storage.list(directory).stream()
                .filter(entry -> !OutputNames.isFinders(entry))
                .toList();
    }

    /** Refuses to replace the contents unless the user asked for it and a job wrote all of them. */
    final void checkReplaceable(List<Entry> contents) throws IOException {
        if (contents.isEmpty()) {
            return;
        }
        if (!spec.overwrite()) {
            throw refusal("exists and is not empty. Choose another directory, or add --overwrite to replace an earlier"
                    + " job's output.");
        }
        Set<String> listed = ExtraFiles.readList(storage, directory);
        for (Entry entry : contents) {
            if (entry.isDirectory()) {
                checkListed(entry, listed);
            } else if (!OutputNames.isReserved(entry.name())
                    && !OutputNames.isPart(entry.name())
                    && !listed.contains(entry.name())) {
                throw foreign(entry.name());
            }
        }
    }

    private void checkListed(Entry subdirectory, Set<String> listed) throws IOException {
        List<Entry> files =
                listed.isEmpty() ? List.of() : storage.listTree(Locations.child(directory, subdirectory.segment()));
        if (files.isEmpty()) {
            throw foreign(subdirectory.name());
        }
        for (Entry file : files) {
            if (!listed.contains(subdirectory.segment() + file.name()) && !OutputNames.isFinders(file)) {
                throw foreign(subdirectory.segment() + file.name());
            }
        }
    }

    /** An empty result is more often a mistake in the input or a pattern than what should replace earlier output. */
    final void checkNotEmptied(List<Entry> contents, boolean empty) {
        if (empty && !contents.isEmpty() && !spec.allowEmpty()) {
            throw refusal("was kept, because the new result is empty. Add --allow-empty to replace it anyway.");
        }
    }

    /** A coordinator that was paused in a commit may wake after its successor has done the same one. */
    static IOException overtaken() {
        return new IOException("another process has moved or deleted the staged parts");
    }

    private RefusedException foreign(String name) {
        return refusal("holds " + Locations.display(name) + ", which no job wrote, so --overwrite will not replace it."
                + " Move that away, or choose another directory.");
    }

    final RefusedException refusal(String reason) {
        return new RefusedException("The output " + Locations.display(spec.directory()) + " " + reason);
    }
}
