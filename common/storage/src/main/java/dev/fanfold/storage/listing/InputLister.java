package dev.fanfold.storage.listing;

import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.storage.DaemonThreads;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.TypedNames;
import dev.fanfold.storage.archive.Archive;
import dev.fanfold.storage.listing.PassedOver.Reason;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Turns one job's input arguments into files. One thread uses it. */
public final class InputLister {
    /**
     * What the job, and not its user, says about its input.
     *
     * @param includeHidden read hidden names whatever the job's read options say
     * @param hadoopNames also pass over names that start with an underscore
     * @param excluded directories that are never input, such as scratch space; the job's output need not be among them
     */
    public record Options(boolean includeHidden, boolean hadoopNames, List<URI> excluded) {
        boolean readsHidden(JobSpec spec) {
            return includeHidden || spec.read().hidden();
        }
    }

    private final Storage storage;
    private final JobSpec spec;
    private final Options options;
    private final PassedOver passedOver = new PassedOver();

    public InputLister(Storage storage, JobSpec spec, Options options) {
        this.storage = storage;
        this.spec = spec;
        this.options = options;
    }

    /**
     * Passes on an argument's files in the byte order of their paths, holding only the directories that it is in and
     * the next few.
     *
     * @throws RefusedException if the argument names nothing, may not be read, or lies in the job's output
     */
    public void list(InputSpec input, Consumer<ListedFile> files) throws IOException {
        if (input.path().isEmpty()) {
            throw new RefusedException("An input's path is empty.");
        }
        ExecutorService helpers = Executors.newFixedThreadPool(Lookahead.THREADS, new DaemonThreads("list"));
        try {
            listArgument(input, new Walk(storage, helpers, spec, options, passedOver, files));
        } catch (AccessDeniedException e) {
            throw new RefusedException("Cannot read " + e.getFile() + ": " + LocalFiles.reason(e) + ".");
        } finally {
            helpers.shutdownNow();
        }
    }

    /** Returns the paths of those members of an archive that are input, and counts the rest as passed over. */
    public List<String> inputAmong(ListedFile archive, List<Archive.Member> members) {
        List<String> paths = new ArrayList<>();
        for (Archive.Member member : members) {
            if (member.isInput(readsHidden())) {
                paths.add(member.path());
            } else {
                passedOver.add(
                        member.regular() ? Reason.HIDDEN : Reason.ARCHIVED_LINK,
                        archive.name() + '/' + Locations.encode(TypedNames.toBytes(member.path())));
            }
        }
        return paths;
    }

    public boolean readsHidden() {
        return options.readsHidden(spec);
    }

    /** Returns how many directory entries were not read so far. A directory counts once. */
    public long passedOver() {
        return passedOver.total();
    }

    /** Returns a line for each reason that entries were passed over for. */
    public List<String> notes() {
        return passedOver.notes();
    }

    private void listArgument(InputSpec input, Walk walk) throws IOException {
        String path = input.path();
        URI given = input.location();
        URI location = given != null ? given : Locations.resolve(spec.workingDirectory(), path);
        Optional<Entry> named = storage.stat(location);
        if (named.isPresent()) {
            if (named.get().kind() != Entry.Kind.SPECIAL) {
                walk.named(location, name(path), named.get());
            } else if (!path.equals("/dev/null")) {
                throw new RefusedException("The input " + path + " is a pipe or a device, which can be read only once."
                        + " Send it to standard input and name the input -.");
            }
            return;
        }
        int prefixLength = given != null ? -1 : Glob.literalPrefixLength(path);
        if (prefixLength < 0) {
            String absolute = Locations.display(location);
            throw new RefusedException("The input " + path + " does not exist"
                    + (path.startsWith(absolute) ? "." : " (looked for " + absolute + ")."));
        }
        String prefix = path.substring(0, prefixLength);
        URI root = Locations.resolve(spec.workingDirectory(), prefix);
        Optional<Entry> directory = storage.stat(root).filter(Entry::isDirectory);
        if (directory.isEmpty()
                || !walk.matching(root, name(prefix), directory.get(), Glob.parse(path, prefixLength))) {
            throw new RefusedException("The input " + path + " matches nothing.");
        }
    }

    /** Returns an argument as results name it: encoded, and without a leading {@code ./}. */
    private static String name(String path) {
        int start = 0;
        while (path.startsWith("./", start)) {
            start += 2;
            while (path.startsWith("/", start)) {
                start++;
            }
        }
        String name = path.substring(start);
        return name.equals(".") ? "" : Locations.encode(TypedNames.toBytes(name));
    }
}
