package dev.fanfold.storage.output;

import static java.util.Objects.requireNonNull;

import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.protocol.TaskParts;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The parts of one task. The first lies at the task's location, and the others in one flat directory beside it whatever
 * their folders, so that one listing finds them all. A task with several lists them, with a line of size, CRC32C, path
 * and records for each. A task with none stores an empty object at its location.
 */
public final class PartLists {
    private static final String VERSION_LINE = "fanfold-task-parts 1";

    private PartLists() {}

    /** Returns where the task with this location stores a part, counted from 0. */
    public static URI source(URI location, int index) {
        return index == 0 ? location : Locations.child(laterParts(location), Integer.toString(index));
    }

    /** Returns the directory of all parts but the first. */
    public static URI laterParts(URI location) {
        return URI.create(location + "-parts/");
    }

    /** Describes a task's parts for its report, and stores their list if it takes one. */
    public static TaskParts report(Storage storage, List<StagedPart> parts, long addedBytes, URI list)
            throws IOException {
        long bytes = addedBytes + parts.stream().mapToLong(StagedPart::bytes).sum();
        String firstName = parts.isEmpty() ? null : parts.get(0).name();
        if (parts.size() <= 1) {
            return new TaskParts(parts.size(), bytes, firstName, null, 0, null);
        }
        List<String> lines = parts.stream()
                .map(part -> TaskFiles.line(part.bytes(), part.checksum(), part.name()) + " " + part.records())
                .toList();
        Lines.write(storage, list, VERSION_LINE, lines);
        return new TaskParts(parts.size(), bytes, firstName, list, TaskFiles.checksum(lines), null);
    }

    /**
     * Returns a winner's parts in order.
     *
     * @param usualName the name of its one part if release 0.1.0 wrote it, whose reports give none
     * @throws NoSuchFileException if their list is gone or has changed
     */
    public static List<StagedPart> read(Storage storage, TaskOutput winner, String usualName) throws IOException {
        TaskParts reported = winner.parts();
        if (winner.partCount() == 0) {
            return List.of();
        }
        if (reported == null || reported.list() == null) {
            String name = reported == null ? usualName : requireNonNull(reported.firstName());
            return List.of(
                    new StagedPart(name, winner.location(), winner.bytes(), winner.records(), winner.checksum()));
        }
        List<String> lines = Lines.read(storage, reported.list(), VERSION_LINE);
        if (TaskFiles.checksum(lines) != reported.listChecksum()) {
            throw new NoSuchFileException(Locations.display(reported.list()));
        }
        List<StagedPart> parts = new ArrayList<>();
        for (String line : lines) {
            String[] fields = line.split(" ", -1);
            parts.add(new StagedPart(
                    fields[2],
                    source(winner.location(), parts.size()),
                    Long.parseLong(fields[0]),
                    Long.parseLong(fields[3]),
                    Long.parseLong(fields[1])));
        }
        return parts;
    }

    /** Returns whether a winner's parts after the first, and their list, are still where it stored them. */
    public static boolean areStaged(Storage storage, TaskOutput winner) throws IOException {
        try {
            Map<URI, Long> sizes = laterSizes(storage, winner);
            return read(storage, winner, "").stream()
                    .skip(1)
                    .allMatch(part -> sizes.getOrDefault(part.source(), -1L) == part.bytes());
        } catch (NoSuchFileException lost) {
            return false;
        }
    }

    /** Returns the sizes of what lies where a winner stored its parts after the first. */
    static Map<URI, Long> laterSizes(Storage storage, TaskOutput winner) throws IOException {
        Map<URI, Long> sizes = new HashMap<>();
        if (winner.partCount() > 1) {
            URI directory = laterParts(winner.location());
            storage.list(directory).forEach(entry -> sizes.put(Locations.child(directory, entry.name()), entry.size()));
        }
        return sizes;
    }
}
