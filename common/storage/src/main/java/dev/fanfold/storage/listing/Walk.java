package dev.fanfold.storage.listing;

import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.HiddenNames;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.TypedNames;
import dev.fanfold.storage.listing.Lookahead.Contents;
import dev.fanfold.storage.listing.PassedOver.Reason;
import dev.fanfold.storage.output.OutputNames;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The depth-first walk below one input argument. Names here are percent-encoded. */
final class Walk {
    private final Storage storage;
    private final Executor helpers;
    private final PassedOver passedOver;
    private final Consumer<ListedFile> files;
    private final HalfCommitted halfCommitted;
    private final boolean hidden;
    private final boolean hadoopNames;
    private final boolean followLinks;
    private final @Nullable URI output;

    /** The identities of the directories that are never input. */
    private final Set<String> excluded = new HashSet<>();

    /** The identities of the directories that the walk is in; meeting one again is a loop. */
    private final Set<String> ancestors = new HashSet<>();

    private final @Nullable String outputIdentity;

    Walk(
            Storage storage,
            Executor helpers,
            JobSpec spec,
            InputLister.Options options,
            PassedOver passedOver,
            Consumer<ListedFile> files)
            throws IOException {
        this.storage = storage;
        this.helpers = helpers;
        this.passedOver = passedOver;
        this.files = files;
        this.halfCommitted = new HalfCommitted(storage);
        this.hidden = options.readsHidden(spec);
        this.hadoopNames = options.hadoopNames();
        this.followLinks = spec.read().followLinks();
        OutputSpec outputSpec = spec.output();
        this.output = outputSpec == null ? null : outputSpec.directory();
        for (URI directory : options.excluded()) {
            exclude(directory);
        }
        this.outputIdentity = output == null ? null : exclude(output);
    }

    /** Returns the directory's identity, or null if there is none. */
    private @Nullable String exclude(URI directory) throws IOException {
        Optional<Entry> found = storage.stat(directory).filter(Entry::isDirectory);
        if (found.isPresent()) {
            excluded.add(found.get().identity());
        }
        return found.map(Entry::identity).orElse(null);
    }

    /** Passes on a file, or all below a directory, that an argument names or matches. */
    void named(URI location, String name, Entry entry) throws IOException {
        refuseIfInOutput(location, name);
        if (entry.isDirectory()) {
            String prefix = name.isEmpty() || name.endsWith("/") ? name : name + '/';
            URI directory = Locations.asDirectory(location);
            walk(directory, prefix, entry, Contents.of(directory, storage.list(directory)));
        } else {
            files.accept(new ListedFile(location, name, entry.size(), entry.identity()));
        }
    }

    private void walk(URI directory, String prefix, Entry self, Contents listed) throws IOException {
        halfCommitted.refuse(directory, listed.entries());
        ancestors.add(self.identity());
        Contents contents = followLinks ? Contents.of(directory, resolveLinks(directory, listed.entries())) : listed;
        List<Entry> entries = contents.entries();
        Lookahead below = new Lookahead(storage, helpers, directoriesToWalk(directory, entries));
        // Where a job's result is the files that its commands wrote, the next job's commands want only those.
        boolean holdsWrittenFiles =
                !hidden && entries.stream().anyMatch(entry -> entry.name().equals(OutputNames.EXTRA_FILES));
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            String name = prefix + entry.name();
            if (isFanfoldsOwn(entry)) {
                continue;
            }
            Reason reason = holdsWrittenFiles && OutputNames.isEmptyPart(entry) ? Reason.MARKER : whyPassedOver(entry);
            if (reason != null) {
                passedOver.add(reason, name);
                continue;
            }
            URI location = contents.locations().get(i);
            if (followLinks) {
                refuseIfInOutput(location, name);
            }
            if (entry.isDirectory()) {
                walk(location, name + '/', entry, below.next());
            } else {
                files.accept(new ListedFile(location, name, entry.size(), entry.identity()));
            }
        }
        ancestors.remove(self.identity());
    }

    private List<URI> directoriesToWalk(URI directory, List<Entry> entries) {
        List<URI> directories = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry.isDirectory() && !isFanfoldsOwn(entry) && whyPassedOver(entry) == null) {
                directories.add(Locations.child(directory, entry.segment()));
            }
        }
        return directories;
    }

    private @Nullable Reason whyPassedOver(Entry entry) {
        return isHidden(entry) ? hiddenReason(entry) : whyUnreadable(entry, followLinks);
    }

    /** Passes on what matches a glob below a directory, and returns whether anything did. */
    boolean matching(URI directory, String prefix, Entry self, Glob glob) throws IOException {
        ancestors.add(self.identity());
        List<Entry> listed = storage.list(directory);
        halfCommitted.refuse(directory, listed);
        Set<String> links = new HashSet<>();
        for (Entry entry : listed) {
            if (entry.kind() == Entry.Kind.LINK && !followLinks) {
                links.add(entry.name());
            }
        }
        boolean matched = false;
        for (Entry entry : resolveLinks(directory, listed)) {
            // A match in the output may be meant as input, so it is refused later and not passed over.
            if (!isFanfoldsOwn(entry) || entry.identity().equals(outputIdentity)) {
                matched |= match(directory, prefix, entry, glob, !links.contains(entry.name()));
            }
        }
        ancestors.remove(self.identity());
        return matched;
    }

    /** A glob names the links that it matches, as a shell's would, but {@code **} does not pass through them. */
    private boolean match(URI directory, String prefix, Entry entry, Glob glob, boolean descend) throws IOException {
        String name = prefix + entry.name();
        String text = TypedNames.fromBytes(Locations.decode(entry.name()));
        boolean isDirectory = entry.isDirectory();
        Glob rest = glob.after(text, isHidden(entry), descend);
        if (!rest.matches(isDirectory) && !(isDirectory && rest.goesOn())) {
            Glob unhindered = glob.after(text, false, true);
            if (unhindered.matches(isDirectory) || (isDirectory && unhindered.goesOn())) {
                passedOver.add(isHidden(entry) ? hiddenReason(entry) : Reason.LINK, name);
            }
            return false;
        }
        Reason reason = whyUnreadable(entry, true);
        if (reason != null) {
            passedOver.add(reason, name);
            return false;
        }
        URI location = Locations.child(directory, entry.segment());
        if (rest.matches(isDirectory)) {
            named(location, name, entry);
            return true;
        }
        return matching(location, name + '/', entry, rest);
    }

    /** Replaces each link by what it leads to, if anything, and sorts again, since that may be a directory. */
    private List<Entry> resolveLinks(URI directory, List<Entry> entries) throws IOException {
        List<Entry> resolved = new ArrayList<>(entries.size());
        for (Entry entry : entries) {
            boolean link = entry.kind() == Entry.Kind.LINK;
            resolved.add(
                    link
                            ? storage.stat(Locations.child(directory, entry.name()))
                                    .orElse(entry)
                            : entry);
        }
        resolved.sort(Entry.PATH_ORDER);
        return resolved;
    }

    private @Nullable Reason whyUnreadable(Entry entry, boolean linksResolved) {
        return switch (entry.kind()) {
            case FILE -> null;
            case DIRECTORY -> ancestors.contains(entry.identity()) ? Reason.DEAD_LINK : null;
            case LINK -> linksResolved ? Reason.DEAD_LINK : Reason.LINK;
            case SPECIAL -> Reason.SPECIAL;
        };
    }

    private boolean isFanfoldsOwn(Entry entry) {
        return entry.isDirectory() && (excluded.contains(entry.identity()) || OutputNames.isStaging(entry.name()));
    }

    private boolean isHidden(Entry entry) {
        String name = entry.name();
        return !hidden && (HiddenNames.isHidden(name, entry.isDirectory()) || (hadoopNames && name.startsWith("_")));
    }

    private Reason hiddenReason(Entry entry) {
        boolean marker = !entry.isDirectory() && !entry.name().startsWith(".");
        return hadoopNames ? Reason.RESERVED : marker ? Reason.MARKER : Reason.HIDDEN;
    }

    private void refuseIfInOutput(URI location, String name) throws IOException {
        if (output != null && outputIdentity != null && storage.contains(output, location)) {
            throw new RefusedException("The output " + Locations.display(output) + " contains the input "
                    + (name.isEmpty() ? "." : Locations.display(name)) + ". Choose another output directory.");
        }
    }
}
