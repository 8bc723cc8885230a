package dev.fanfold.runtime.kept;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.engine.task.Digest;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.Kept;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.scheduler.JobRun;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Privacy;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.output.OutputDirectory;
import dev.fanfold.storage.output.OutputNames;
import dev.fanfold.storage.served.Grant;
import dev.fanfold.storage.served.Right;
import java.io.IOException;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The finished work of one user's local runs, or of one cluster's jobs. Only a run itself adds to its directory, and nobody counts on
 * anything staying, so no lock is needed.
 *
 * <pre>
 * ROOT/PLACE/RUN/about   what the run was
 *               /done    written on success: the state of the output's _SUCCESS
 *               /...     as {@link Kept} names them
 * </pre>
 *
 * PLACE is a digest of the output directory, or else of the job's name and the directory where it was started.
 */
public final class KeptWork {
    private static final String DONE = "done";

    /** Each run keeps anew what it reuses, so the older ones add little. */
    private static final int MAX_EARLIER = 16;

    private final Storage storage;
    private final URI root;
    private final Privacy privacy;

    private record EarlierRun(URI directory, About about, long startedMillis) {}

    public KeptWork(Storage storage, URI root, Privacy privacy) {
        this.storage = storage;
        this.root = root;
        this.privacy = privacy;
    }

    /**
     * Returns a spec that goes on from the run that it resumes: it has the values which that run drew, and may replace that
     * run's output.
     *
     * @throws RefusedException if the output is that of a different job
     */
    public JobSpec continuing(JobSpec spec) {
        if (spec.policy().resume() == null) {
            return spec;
        }
        try {
            About about = new About(spec);
            List<EarlierRun> all = runs(spec, null);
            List<EarlierRun> usable = usable(spec, about, all);
            Map<String, List<String>> params = new LinkedHashMap<>(spec.params());
            if (!usable.isEmpty()) {
                params.putAll(usable.get(0).about().drawn());
            }
            return (ownsOutput(spec, about, all) ? spec.overwriting() : spec).withParams(params);
        } catch (IOException unreadable) {
            return spec;
        }
    }

    private boolean ownsOutput(JobSpec spec, About about, List<EarlierRun> runs) throws IOException {
        OutputSpec output = spec.output();
        String state = output == null || output.overwrite() ? "" : stateOf(output);
        for (EarlierRun run : state.isEmpty() ? List.<EarlierRun>of() : runs) {
            if (state.equals(doneState(run))) {
                List<String> differences = differences(spec, about, run);
                if (differences.isEmpty()) {
                    return true;
                }
                throw new RefusedException("--resume cannot go on from the output " + about.place() + ", because "
                        + describe(differences) + " To replace it, add --overwrite.");
            }
        }
        return false;
    }

    /** Makes a run's directory, and finds those that it may read. Calling it again changes nothing. */
    public Kept open(JobRun job) throws IOException {
        JobSpec spec = job.spec();
        About about = new About(spec);
        URI own = directoryOf(job);
        if (storage.stat(Locations.child(own, About.FILE)).isEmpty()) {
            if (Locations.isFile(root) && !privacy.close(Locations.toPath(root))) {
                throw new IOException("other users cannot be kept out of it");
            }
            storage.writeAll(Locations.child(own, About.FILE), about.toBytes(), false);
        }
        if (spec.policy().resume() == null) {
            return new Kept(own, List.of(), null);
        }
        List<EarlierRun> all = runs(spec, own);
        List<URI> earlier = new ArrayList<>();
        for (EarlierRun run : usable(spec, about, all)) {
            if (run.about().drawn().equals(about.drawn())) {
                earlier.add(run.directory());
            }
        }
        List<String> differences = all.isEmpty() ? List.of() : differences(spec, about, all.get(0));
        String why = differences.isEmpty() ? "no earlier run of this job is kept." : describe(differences);
        return new Kept(own, earlier, earlier.isEmpty() ? "Nothing was reused, because " + why : null);
    }

    /** Returns whether a run that has not succeeded leaves work to resume. One that got nowhere is forgotten, and so are the tasks of one whose result was left {@code unread}, as by {@code head}. */
    public boolean keepIfUseful(JobRun job, boolean unread) throws IOException {
        URI own = directoryOf(job);
        boolean useful =
                (!unread && storage.stat(Locations.child(own, Kept.TASKS)).isPresent())
                        || storage.stat(Locations.child(own, Kept.UNITS)).isPresent();
        if (!useful) {
            storage.delete(own);
        }
        return useful;
    }

    /** Drops what a committed run no longer needs, and the runs that it replaces. */
    public void succeeded(JobRun job) throws IOException {
        JobSpec spec = job.spec();
        OutputSpec output = spec.output();
        boolean resumed = spec.policy().resume() != null;
        About about = new About(spec);
        URI own = directoryOf(job);
        if (!resumed) {
            storage.delete(Locations.child(own, Kept.MAPS));
        }
        if (output != null || !resumed) {
            storage.delete(Locations.child(own, Kept.HELD));
        }
        if (output == null
                && !resumed
                && storage.stat(Locations.child(own, Kept.UNITS)).isEmpty()) {
            storage.delete(own);
        } else {
            // An output outlasts a power cut, and so must the record of whose it is.
            boolean durable = output != null;
            // Another run's success may have deleted this one's directory.
            storage.writeAll(Locations.child(own, About.FILE), about.toBytes(), durable);
            storage.writeAll(
                    Locations.child(own, DONE), (output == null ? "" : stateOf(output)).getBytes(UTF_8), durable);
        }
        for (EarlierRun run : runs(spec, own)) {
            boolean sameJob = differences(spec, about, run).isEmpty();
            if (output != null
                    || (sameJob && (run.about().namesSameInputs(about) || (resumed && doneState(run) != null)))) {
                storage.delete(run.directory());
            }
        }
    }

    /** A run without {@code --resume} has distrusted all before it, so those do not count later either. */
    private static List<EarlierRun> usable(JobSpec spec, About about, List<EarlierRun> newestFirst) {
        List<EarlierRun> usable = new ArrayList<>();
        for (EarlierRun run : newestFirst) {
            if (usable.size() < MAX_EARLIER && differences(spec, about, run).isEmpty()) {
                usable.add(run);
                if (!run.about().resumed()
                        && (spec.output() != null || run.about().namesSameInputs(about))) {
                    break;
                }
            }
        }
        return usable;
    }

    private static List<String> differences(JobSpec spec, About about, EarlierRun run) {
        return about.differences(run.about(), spec.policy().resume() == Policy.Resume.ANY_FILES);
    }

    private static String describe(List<String> differences) {
        boolean onlyFiles = differences.stream().allMatch(what -> what.startsWith("the file "));
        List<String> named = differences.contains("the job") ? List.of("the job") : differences;
        return String.join(" and ", named) + (named.size() == 1 ? " has" : " have") + " changed since the last run."
                + (onlyFiles ? " To keep what that run finished all the same, add --keep-finished." : "");
    }

    /** Returns the other runs in a job's place, newest first. */
    private List<EarlierRun> runs(JobSpec spec, @Nullable URI own) throws IOException {
        URI place = placeOf(spec);
        List<EarlierRun> runs = new ArrayList<>();
        for (Entry entry : storage.list(place)) {
            URI directory = Locations.child(place, entry.segment());
            URI file = Locations.child(place, entry.name() + '/' + About.FILE);
            Entry found = directory.equals(own) ? null : storage.stat(file).orElse(null);
            About about = found == null ? null : read(storage, directory);
            if (found != null && about != null) {
                runs.add(new EarlierRun(directory, about, found.modifiedMillis()));
            }
        }
        runs.sort(Comparator.comparingLong(EarlierRun::startedMillis)
                .thenComparing(EarlierRun::directory)
                .reversed());
        return runs;
    }

    static @Nullable About read(Storage storage, URI run) throws IOException {
        try {
            return About.parse(storage.readAll(Locations.child(run, About.FILE)));
        } catch (NoSuchFileException deletedMeanwhile) {
            return null;
        }
    }

    static boolean isDone(Storage storage, URI run) throws IOException {
        return storage.stat(Locations.child(run, DONE)).isPresent();
    }

    private @Nullable String doneState(EarlierRun run) throws IOException {
        try {
            return new String(storage.readAll(Locations.child(run.directory(), DONE)), UTF_8);
        } catch (NoSuchFileException unfinished) {
            return null;
        }
    }

    /** Every commit that changes the output writes a new mark, so its state tells which run the output is of. */
    private String stateOf(OutputSpec output) throws IOException {
        return storage.stat(Locations.child(output.directory(), OutputNames.SUCCESS))
                .map(mark -> mark.identity() + " " + mark.modifiedMillis())
                .orElse("");
    }

    /** Lets a run's workers keep its work, and find that of the runs which it may resume. */
    public void addTo(Grant grant, JobRun job) {
        URI own = directoryOf(job);
        // The planner passes over the root, which it finds in this way.
        grant.tree(own, Right.WRITE).single(own.resolve("../.."), Right.SEE);
        if (job.spec().policy().resume() != null) {
            grant.tree(placeOf(job.spec()), Right.LINK);
        }
    }

    private URI directoryOf(JobRun job) {
        return Locations.child(placeOf(job.spec()), job.key() + '/');
    }

    private URI placeOf(JobSpec spec) {
        OutputSpec output = spec.output();
        Digest place = output == null
                ? new Digest().add(spec.job()).add(spec.workingDirectory().toString())
                : new Digest().add(OutputDirectory.key(output));
        return Locations.child(root, place.toHex() + '/');
    }

    /** Returns whether this is one user's work, as opposed to that of all who use a cluster. */
    public boolean isPersonal() {
        return privacy == Privacy.OWNER;
    }

    public KeptRuns all() {
        return new KeptRuns(storage, root);
    }
}
