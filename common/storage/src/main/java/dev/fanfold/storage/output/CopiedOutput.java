package dev.fanfold.storage.output;

import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * An output in an object store, which has no rename: it is whole exactly while {@code _SUCCESS} exists. The staging
 * place lies inside it, so that the right to write that one prefix is enough.
 *
 * <p>A commit that has begun only goes forward, and keeps all that it needs for that in its {@link StagingPrefix}.
 * Every change to the output is made under a {@link Claim}.
 */
final class CopiedOutput extends OutputDirectory {
    private final StagingPrefix own;

    CopiedOutput(Storage storage, OutputSpec spec, URI directory, URI stagingRoot) {
        super(storage, spec, directory, stagingRoot);
        this.own = new StagingPrefix(storage, stagingRoot);
    }

    @Override
    public void check() throws IOException {
        try {
            if (!own.hasBegun()) {
                checkReplaceable(contents());
            }
        } catch (NoSuchFileException | AccessDeniedException e) {
            throw refusal("cannot be written: " + LocalFiles.reason(e) + ".");
        }
    }

    @Override
    List<Entry> contents() throws IOException {
        List<Entry> contents = new ArrayList<>();
        for (Entry entry : super.contents()) {
            if (!OutputNames.isStaging(entry.name()) && holdsObject(directory, entry)) {
                contents.add(entry);
            }
        }
        return contents;
    }

    /** Some stores go on listing a directory for a while after its last object was deleted. */
    private boolean holdsObject(URI parent, Entry entry) throws IOException {
        if (!entry.isDirectory()) {
            return !OutputNames.isFinders(entry);
        }
        URI subdirectory = Locations.child(parent, entry.segment());
        for (Entry below : storage.list(subdirectory)) {
            if (holdsObject(subdirectory, below)) {
                return true;
            }
        }
        return false;
    }

    @Override
    Map<String, Long> gathered() {
        return Map.of();
    }

    @Override
    boolean isPublished(List<TaskOutput> winners, List<StagedPart> parts) throws IOException {
        return own.isDone() || super.isPublished(winners, parts);
    }

    @Override
    void publish(List<StagedFile> files, boolean empty) throws IOException {
        if (own.isDone()) {
            return;
        }
        Claim claim = claim(files);
        if (!own.hasBegun()) {
            List<Entry> earlier = contents();
            checkReplaceable(earlier);
            checkNotEmptied(earlier, empty);
            if (!earlier.isEmpty()) {
                // With the copy below, this shows that the store does all that is needed, while there is a way back.
                claim.delete(claim.draft("probe"));
            }
        }
        URI record = claim.draft("record");
        own.draftRecord(record, files);
        claim.copy(record, own.committing());
        replaceWith(files, claim);
    }

    @Override
    public void finishAbandoned() throws IOException {
        List<StagedFile> files = own.isUnfinished() ? own.readRecord() : List.of();
        for (StagedFile file : files) {
            if (!hasSizeOf(file, file.source())) {
                return;
            }
        }
        if (!files.isEmpty()) {
            replaceWith(files, claim(files));
        }
    }

    /** What was seen before the claim may be of any age. The mark is deleted last, so it is looked for first. */
    private Claim claim(List<StagedFile> files) throws IOException {
        Claim claim = Claim.take(own, directory);
        if (own.isDone() || storage.stat(files.get(0).source()).isEmpty()) {
            claim.release();
            throw overtaken();
        }
        return claim;
    }

    private void replaceWith(List<StagedFile> files, Claim claim) throws IOException {
        supersedeOthers(claim);
        NavigableSet<String> extras = ExtraFiles.among(files);
        NavigableSet<String> listed = ExtraFiles.readList(storage, directory);
        List<String> obsolete = obsolete(files, listed);
        if (storage.stat(inOutput(OutputNames.SUCCESS)).isPresent()) {
            claim.delete(inOutput(OutputNames.SUCCESS));
        }
        // Whatever a crash leaves must be on the list, so that --overwrite can still replace it.
        if (listed.addAll(extras)) {
            list(listed, claim);
        }
        Map<Boolean, List<URI>> byInTheWay = obsolete.stream()
                .collect(Collectors.partitioningBy(
                        name -> ExtraFiles.isAboveOrBelow(name, extras),
                        Collectors.mapping(this::inOutput, Collectors.toList())));
        claim.deleteAll(byInTheWay.getOrDefault(true, List.of()));
        claim.copyAll(files, directory);
        claim.deleteAll(byInTheWay.getOrDefault(false, List.of()));
        if (!listed.equals(extras)) {
            list(extras, claim);
        }
        claim.createEmpty(inOutput(OutputNames.SUCCESS));
        claim.createEmpty(own.done());
    }

    /** Takes away what another job's commit would copy from, so that neither it nor a late request of it can go on. */
    private void supersedeOthers(Claim claim) throws IOException {
        for (StagingPrefix other : StagingPrefix.allIn(storage, directory)) {
            if (!other.equals(own) && other.hasBegun()) {
                claim.deleteAll(other.objectsIn(other.attempts()));
                claim.deleteAll(other.objectsIn(other.root()));
            }
        }
    }

    /** Returns the paths of the parts and listed files that are there, and that the new result does not replace. */
    private List<String> obsolete(List<StagedFile> files, Set<String> listed) throws IOException {
        Set<String> present = new TreeSet<>();
        for (Entry entry : storage.list(directory)) {
            if (!entry.isDirectory()) {
                present.add(entry.name());
            } else if (!OutputNames.isStaging(entry.name())) {
                storage.listTree(inOutput(entry.segment()))
                        .forEach(below -> present.add(entry.segment() + below.name()));
            }
        }
        files.forEach(file -> present.remove(file.name()));
        return present.stream()
                .filter(name -> OutputNames.isPart(name) || listed.contains(name))
                .toList();
    }

    private void list(NavigableSet<String> extras, Claim claim) throws IOException {
        if (extras.isEmpty()) {
            claim.delete(inOutput(OutputNames.EXTRA_FILES));
        } else {
            URI draft = claim.draft("list");
            ExtraFiles.writeList(storage, draft, extras);
            claim.copy(draft, inOutput(OutputNames.EXTRA_FILES));
        }
    }

    /** Comparing would download what a commit copies inside the store, and only a commit supersedes another that has begun. */
    @Override
    boolean consistsOf(List<StagedFile> files) {
        return false;
    }

    @Override
    boolean canBeUndone() {
        try {
            return !own.hasBegun();
        } catch (IOException cannotTell) {
            return false;
        }
    }

    @Override
    public boolean abort() throws IOException {
        if (own.isUnfinished()) {
            return false;
        }
        // A paused process could begin the commit between a look and the deletion, unless it has lost its claim.
        storage.delete(own.claims());
        if (own.isUnfinished()) {
            return false;
        }
        deleteStaging();
        return true;
    }

    @Override
    void deleteStaging() throws IOException {
        own.delete();
    }
}
