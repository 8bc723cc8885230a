package dev.fanfold.storage.output;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.ObjectWriter;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.Storages;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The files that one task adds to the output. Their list is stored beside their directory, with a line of size, CRC32C
 * and path for each. The task's report holds only the list's checksum, so its size does not depend on their number.
 */
public final class TaskFiles {
    private static final String VERSION_LINE = "fanfold-task-files 1";

    private TaskFiles() {}

    /** How many files a task added, their size, and {@link TaskOutput#filesChecksum}. */
    public record Stored(int count, long bytes, long checksum) {}

    /**
     * Stores each regular file below a local directory. Returns null if there is none.
     *
     * @param lastingList takes a copy of their list, which must lie outside the staging place
     */
    public static @Nullable Stored store(Storage storage, Path directory, URI target, URI lastingList)
            throws IOException {
        long total = 0;
        List<String> lines = new ArrayList<>();
        URI local = directory.toUri();
        for (Entry entry : Storages.standard().listTree(local)) {
            Path file = Locations.toPath(Locations.child(local, entry.name()));
            if (Files.isRegularFile(file)) {
                try (ObjectWriter writer = storage.create(Locations.child(target, entry.name()), true)) {
                    CRC32C crc = new CRC32C();
                    long bytes = Files.copy(file, new CheckedOutputStream(writer, crc));
                    writer.commit();
                    total += bytes;
                    lines.add(line(bytes, crc.getValue(), entry.name()));
                }
            }
        }
        if (lines.isEmpty()) {
            return null;
        }
        Lines.write(storage, listOf(target), VERSION_LINE, lines);
        Lines.write(storage, lastingList, VERSION_LINE, lines);
        return new Stored(lines.size(), total, checksum(lines));
    }

    /** Returns whether all that a winner added is still where it stored it. */
    public static boolean areStaged(Storage storage, TaskOutput winner) throws IOException {
        try {
            find(storage, winner, Map.of());
            return true;
        } catch (NoSuchFileException lost) {
            return false;
        }
    }

    /**
     * Passes on the files of a lasting list from the one with index {@code first}, with one in memory at a time. They have no records.
     *
     * @return false if the visitor stopped
     * @throws NoSuchFileException if the list is gone or has changed
     */
    public static boolean visit(Storage storage, TaskOutput winner, URI list, long first, Visitor<StagedPart> visitor)
            throws IOException {
        try (ObjectReader reader = storage.open(list)) {
            try (BufferedReader lines = linesOf(reader)) {
                long sum = 0;
                for (String line; (line = lines.readLine()) != null; ) {
                    sum += checksum(List.of(line));
                }
                if (sum != requireNonNull(winner.filesChecksum())) {
                    throw new NoSuchFileException(Locations.display(list));
                }
            }
            try (BufferedReader lines = linesOf(reader)) {
                long index = 0;
                for (String line; (line = lines.readLine()) != null; ) {
                    if (index++ >= first && !visitor.visit(parse(line, requireNonNull(winner.files())))) {
                        return false;
                    }
                }
                return true;
            }
        }
    }

    /** Returns the lines after the version's. */
    private static BufferedReader linesOf(ObjectReader list) throws IOException {
        return new BufferedReader(new InputStreamReader(
                list.read(Math.min(VERSION_LINE.length() + 1, list.size()), list.size()), US_ASCII));
    }

    private static StagedPart parse(String line, URI directory) {
        String[] fields = line.split(" ", -1);
        return new StagedPart(
                fields[2],
                Locations.child(directory, fields[2]),
                Long.parseLong(fields[0]),
                0,
                Long.parseLong(fields[1]));
    }

    /**
     * Returns a winner's files.
     *
     * @param gathered the sizes of what an earlier try at the commit has moved away, by name
     * @throws NoSuchFileException naming one that is gone or has another size
     */
    static List<StagedFile> find(Storage storage, TaskOutput winner, Map<String, Long> gathered) throws IOException {
        URI directory = winner.files();
        if (directory == null) {
            return List.of();
        }
        Map<String, Long> sizes = sizesBelow(storage, directory);
        Long reported = winner.filesChecksum();
        List<StagedFile> files = new ArrayList<>();
        if (reported == null) {
            // Release 0.1.0 kept no list, so its files are known only while none can have been moved.
            if (sizes.isEmpty() || !gathered.isEmpty()) {
                throw new NoSuchFileException(Locations.display(directory));
            }
            sizes.forEach((name, bytes) -> files.add(new StagedFile(name, Locations.child(directory, name), bytes)));
            return files;
        }
        List<String> lines = Lines.read(storage, listOf(directory), VERSION_LINE);
        if (checksum(lines) != reported) {
            throw new NoSuchFileException(Locations.display(listOf(directory)));
        }
        for (String line : lines) {
            StagedFile file = parse(line, directory).file();
            if (sizes.getOrDefault(file.name(), gathered.getOrDefault(file.name(), -1L)) != file.bytes()) {
                throw new NoSuchFileException(Locations.display(file.source()));
            }
            files.add(file);
        }
        return files;
    }

    static Map<String, Long> sizesBelow(Storage storage, URI directory) throws IOException {
        Map<String, Long> sizes = new HashMap<>();
        storage.listTree(directory).forEach(entry -> sizes.put(entry.name(), entry.size()));
        return sizes;
    }

    static String line(long bytes, long crc32c, String name) {
        return bytes + " " + crc32c + " " + name;
    }

    /** Is a sum over the lines, so that the checksums of all tasks add up to that of the output's files. */
    static long checksum(List<String> lines) {
        long sum = 0;
        for (String line : lines) {
            CRC32C crc = new CRC32C();
            crc.update(line.getBytes(US_ASCII));
            sum += crc.getValue() + 1;
        }
        return sum;
    }

    private static URI listOf(URI directory) {
        String text = directory.toString();
        return URI.create(text.substring(0, text.length() - 1) + ".list");
    }
}
