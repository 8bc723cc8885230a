package dev.fanfold.runtime.kept;

import dev.fanfold.protocol.Kept;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Lists and removes the runs in a directory of {@link KeptWork}. It touches no name that Fanfold would not give. */
public final class KeptRuns {
    public static final Duration MAX_AGE = Duration.ofDays(30);
    public static final long MAX_BYTES = 100L << 30;

    /** Measuring walks every kept file, and a run that has written since may still be running. */
    private static final Duration SWEEP_INTERVAL = Duration.ofHours(1);

    private static final String SWEPT = "swept";

    private final Storage storage;
    private final URI root;

    /**
     * One run.
     *
     * @param place its output, or else the directory where it was started
     * @param usedAt when it last kept anything
     */
    public record Run(
            String id, String job, String place, boolean succeeded, long bytes, Instant usedAt, URI directory) {}

    public KeptRuns(Storage storage, URI root) {
        this.storage = storage;
        this.root = root;
    }

    /** Returns the runs, the one that was used last first. */
    public List<Run> list() throws IOException {
        List<Run> runs = new ArrayList<>();
        for (Entry entry : places()) {
            URI place = Locations.child(root, entry.segment());
            for (Entry run : storage.list(place)) {
                if (run.isDirectory()) {
                    runs.add(measure(run, Locations.child(place, run.segment())));
                }
            }
        }
        runs.sort(Comparator.comparing(Run::usedAt).reversed());
        return runs;
    }

    private List<Entry> places() throws IOException {
        return storage.list(root).stream()
                .filter(entry -> entry.isDirectory() && entry.name().matches("[0-9a-f]{32}"))
                .toList();
    }

    private Run measure(Entry run, URI directory) throws IOException {
        List<Entry> files = storage.listTree(directory);
        About about = KeptWork.read(storage, directory);
        return new Run(
                run.name(),
                about == null ? "?" : about.job(),
                about == null ? "?" : about.place(),
                KeptWork.isDone(storage, directory),
                bytesOf(files),
                Instant.ofEpochMilli(
                        files.stream().mapToLong(Entry::modifiedMillis).max().orElse(run.modifiedMillis())),
                directory);
    }

    /** Many units' names are links to one file, which they then give the same size and times. */
    private static long bytesOf(List<Entry> files) {
        Set<String> pages = new HashSet<>();
        return files.stream()
                .filter(file -> !file.name().startsWith(Kept.UNITS) || pages.add(file.identity()))
                .mapToLong(Entry::size)
                .sum();
    }

    public void remove(Run run) throws IOException {
        storage.delete(run.directory());
    }

    /** Removes the runs that have expired, and the oldest of those that pass the limit, unless that was done a short while ago. */
    public void sweepIfDue(Instant now, long maxBytes) throws IOException {
        URI mark = Locations.child(root, SWEPT);
        Instant recently = now.minus(SWEEP_INTERVAL);
        if (storage.stat(mark).map(Entry::modifiedMillis).orElse(0L) > recently.toEpochMilli()
                || storage.stat(root).isEmpty()) {
            return;
        }
        storage.writeAll(mark, new byte[0], false);
        long bytes = 0;
        for (Run run : list()) {
            // The newest run stays whatever its size, since it is the one that its user is about to resume.
            boolean tooMuch =
                    bytes > 0 && bytes + run.bytes() > maxBytes && run.usedAt().isBefore(recently);
            if (tooMuch || run.usedAt().isBefore(now.minus(MAX_AGE))) {
                remove(run);
            } else {
                bytes += run.bytes();
            }
        }
        removeEmptyPlaces(recently);
    }

    /** Removes the directories that hold no run, except those changed since a time, where one may be starting. */
    public void removeEmptyPlaces(Instant unchangedSince) throws IOException {
        for (Entry place : places()) {
            URI directory = Locations.child(root, place.segment());
            if (!Instant.ofEpochMilli(place.modifiedMillis()).isAfter(unchangedSince)
                    && storage.list(directory).isEmpty()) {
                storage.delete(directory);
            }
        }
    }
}
