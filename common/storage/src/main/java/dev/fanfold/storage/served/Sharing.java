package dev.fanfold.storage.served;

import dev.fanfold.protocol.RefusedException;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.output.OutputNames;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Finds out what a worker may use without the coordinator. Whatever is in doubt is not shared, which costs only speed.
 * Nothing is asked of the coordinator about a path that this machine lacks.
 */
final class Sharing {
    private static final int REMEMBERED = 1024;

    /** A clone of a disk has its files' very fingerprints, until one side changes them. */
    private static final Duration FILE_VERDICT = Duration.ofSeconds(1);

    private static final Duration PLACE_VERDICT = Duration.ofMinutes(10);

    private final Storage own;
    private final ServedStorage served;
    private final boolean hasS3Keys;
    private final Map<String, Verdict> verdicts = new LinkedHashMap<>();
    private volatile @Nullable Cluster cluster;

    private record Cluster(URI root, URI marker) {}

    private record Verdict(boolean shared, long untilNanos) {}

    @FunctionalInterface
    private interface Check {
        boolean passes() throws IOException;
    }

    Sharing(Storage own, ServedStorage served, boolean hasS3Keys) {
        this.own = own;
        this.served = served;
        this.hasS3Keys = hasS3Keys;
    }

    void learn(URI root, URI marker) {
        cluster = new Cluster(root, marker);
    }

    /** Returns whether a location lies in the cluster's scratch space or a staging place, and that is shared. */
    boolean canWrite(URI location) {
        if (!Locations.isFile(location) && !hasS3Keys) {
            return false;
        }
        String text = location.toString();
        Cluster known = cluster;
        if (known != null && text.startsWith(known.root().toString())) {
            URI marker = known.marker();
            return verdict(
                    marker.toString(), PLACE_VERDICT, () -> own.stat(marker).isPresent() && probe(marker + "."));
        }
        int start = text.lastIndexOf('/' + LocalFiles.STAGING_PREFIX);
        int end = start < 0 ? -1 : text.indexOf('/', start + 1);
        if (end < 0) {
            return false;
        }
        URI staging = URI.create(text.substring(0, end + 1));
        return verdict(
                staging.toString(),
                PLACE_VERDICT,
                () -> (!Locations.isFile(staging) || own.stat(staging).isPresent())
                        && probe(staging + OutputNames.ATTEMPTS + "probe-"));
    }

    /** Each file is checked, since any may be a mount of its own. One object vouches for those beside it. */
    boolean canRead(URI location) {
        if (canWrite(location)) {
            return true;
        }
        String text = location.toString();
        if (Locations.isFile(location)) {
            return Files.isReadable(Locations.toPath(location)) && verdict(text, FILE_VERDICT, () -> isSame(location));
        }
        return hasS3Keys && verdict(text.substring(0, text.lastIndexOf('/')), PLACE_VERDICT, () -> isSame(location));
    }

    boolean isSame(URI location) throws IOException {
        return Fingerprint.of(own, location).equals(served.fingerprint(location));
    }

    /** Returns whether this worker can see and delete an object that the coordinator has just made. */
    private boolean probe(String prefix) throws IOException {
        URI probe = URI.create(prefix + UUID.randomUUID());
        served.writeAll(probe, new byte[0], false);
        try {
            boolean seen = own.stat(probe).isPresent();
            if (seen) {
                own.delete(probe);
            }
            return seen;
        } finally {
            served.delete(probe);
        }
    }

    private boolean verdict(String subject, Duration lifetime, Check check) {
        synchronized (verdicts) {
            Verdict known = verdicts.get(subject);
            if (known != null && System.nanoTime() - known.untilNanos() < 0) {
                return known.shared();
            }
        }
        long outages = served.outages();
        boolean shared;
        try {
            shared = check.passes();
        } catch (IOException | RefusedException e) {
            if (served.outages() != outages || Thread.currentThread().isInterrupted()) {
                return false;
            }
            shared = false;
        }
        synchronized (verdicts) {
            verdicts.put(subject, new Verdict(shared, System.nanoTime() + lifetime.toNanos()));
            if (verdicts.size() > REMEMBERED) {
                verdicts.remove(verdicts.keySet().iterator().next());
            }
        }
        return shared;
    }
}
