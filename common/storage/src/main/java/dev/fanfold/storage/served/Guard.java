package dev.fanfold.storage.served;

import dev.fanfold.storage.Entry;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.NotServedException;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Holds each request to the grants of the jobs that are running. */
public final class Guard {
    /** For this long after a job has ended, its grant may still be honoured. */
    private static final Duration MAX_AGE = Duration.ofSeconds(1);

    private final Supplier<List<Grant>> current;
    private volatile Snapshot snapshot;

    private record Snapshot(List<Grant> grants, long takenNanos) {}

    /** {@code current} is asked at most once a second, and before each refusal. One thread at a time asks it. */
    public Guard(Supplier<List<Grant>> current) {
        this.current = current;
        this.snapshot = new Snapshot(List.of(), System.nanoTime());
    }

    void require(URI location, Right needed) throws IOException {
        long now = System.nanoTime();
        if (!isPlain(location)) {
            throw new NotServedException(
                    location.toString(), "The coordinator serves only plain file: and s3: locations");
        }
        if (!allows(since(now - MAX_AGE.toNanos()), location, needed) && !allows(since(now), location, needed)) {
            throw new NotServedException(
                    Locations.display(location),
                    needed == Right.WRITE
                            ? "The coordinator lets workers write only in running jobs' scratch and staging space"
                            : "The coordinator serves workers only the inputs of running jobs, without its own files"
                                    + " and without links that the job does not follow");
        }
    }

    /** Returns the entries of a directory that a worker may know of. */
    List<Entry> visible(URI directory, List<Entry> entries) throws IOException {
        List<Grant> grants = snapshot.grants();
        List<Entry> visible = new ArrayList<>();
        for (Entry entry : entries) {
            if (allows(grants, Locations.child(directory, entry.name()), Right.NAME)) {
                visible.add(entry);
            }
        }
        // Had the job ended meanwhile, the listing would be short.
        require(directory, Right.LIST);
        return visible;
    }

    private static boolean isPlain(URI location) {
        String path = location.getRawPath();
        boolean known = Locations.isFile(location)
                ? location.getRawAuthority() == null
                : "s3".equals(location.getScheme()) && location.getRawAuthority() != null;
        return known
                && path != null
                && location.getRawQuery() == null
                && location.getRawFragment() == null
                && !path.toUpperCase(Locale.ROOT).contains("%2F")
                && !path.contains("%00");
    }

    private static boolean allows(List<Grant> grants, URI location, Right needed) throws IOException {
        for (Grant grant : grants) {
            if (grant.allows(location, needed)) {
                return true;
            }
        }
        return false;
    }

    private List<Grant> since(long nanos) {
        Snapshot known = snapshot;
        return known.takenNanos() - nanos > 0 ? known.grants() : refresh(nanos);
    }

    private synchronized List<Grant> refresh(long nanos) {
        if (snapshot.takenNanos() - nanos <= 0) {
            long now = System.nanoTime();
            snapshot = new Snapshot(current.get(), now);
        }
        return snapshot.grants();
    }
}
