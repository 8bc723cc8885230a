package dev.fanfold.jobs.command;

import dev.fanfold.api.BadInputException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/**
 * Unpacks a zip, jar, tar or gzipped tar so that nothing is written outside one directory. Symbolic links may point
 * anywhere, as those of a Python environment do, so they are made last and no entry may lie below one.
 */
final class Archive {
    static final int MAX_ENTRIES = 1_000_000;
    static final long MAX_BYTES = 32L << 30;

    private final String name;
    private final Path root;
    private final Map<Path, String> links = new LinkedHashMap<>();
    private final byte[] buffer = new byte[64 << 10];
    private int entries;
    private long bytes;

    Archive(String name, Path root) {
        this.name = name;
        this.root = root.normalize();
    }

    void unpack(Path archive) throws IOException {
        Files.createDirectory(root);
        try (InputStream in = new BufferedInputStream(Files.newInputStream(archive))) {
            in.mark(4);
            byte[] magic = in.readNBytes(4);
            in.reset();
            if (ZipArchiveInputStream.matches(magic, magic.length)) {
                unpackZip(archive);
            } else if (GzipCompressorInputStream.matches(magic, magic.length)) {
                unpackTar(GzipCompressorInputStream.builder()
                        .setInputStream(in)
                        .setDecompressConcatenated(true)
                        .get());
            } else {
                unpackTar(in);
            }
            makeLinks();
        } catch (InvalidPathException e) {
            throw refusal("has an entry whose name no file can have");
        } catch (IOException e) {
            throw new IOException("Cannot unpack the archive " + name + " as zip, tar or tar.gz: " + e.getMessage(), e);
        }
    }

    private void unpackZip(Path archive) throws IOException {
        try (ZipFile zip = ZipFile.builder().setPath(archive).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                Path target = admit(entry.getName());
                if (entry.isDirectory()) {
                    Files.createDirectories(target);
                } else if (entry.isUnixSymlink() && entry.getSize() < buffer.length) {
                    links.put(target, zip.getUnixSymlink(entry));
                } else {
                    try (InputStream content = zip.getInputStream(entry)) {
                        write(content, target);
                    }
                }
            }
        }
    }

    private void unpackTar(InputStream in) throws IOException {
        try (TarArchiveInputStream tar = new TarArchiveInputStream(in, "UTF-8")) {
            for (TarArchiveEntry entry; (entry = tar.getNextEntry()) != null; ) {
                Path target = admit(entry.getName());
                if (entry.isDirectory()) {
                    Files.createDirectories(target);
                } else if (entry.isSymbolicLink()) {
                    links.put(target, entry.getLinkName());
                } else if (entry.isLink()) {
                    Files.createDirectories(target.getParent());
                    Files.createLink(target, inside(entry.getLinkName()));
                } else {
                    write(tar, target);
                }
            }
        }
        if (entries == 0) {
            throw refusal("is empty, or is no zip, tar or tar.gz");
        }
    }

    private void write(InputStream content, Path target) throws IOException {
        Files.createDirectories(target.getParent());
        try (OutputStream out = Files.newOutputStream(target)) {
            for (int count; (count = content.read(buffer)) >= 0; ) {
                bytes += count;
                if (bytes > MAX_BYTES) {
                    throw refusal("unpacks to more than the limit of " + (MAX_BYTES >> 30) + " GiB");
                }
                out.write(buffer, 0, count);
            }
        }
        SideFiles.makeExecutable(target);
    }

    private void makeLinks() throws IOException {
        // With every directory in place first, no link can take the place of one.
        for (Path link : links.keySet()) {
            Files.createDirectories(link.getParent());
        }
        for (Map.Entry<Path, String> link : links.entrySet()) {
            if (Files.exists(link.getKey())) {
                throw refusal("has an entry at or below its link '" + root.relativize(link.getKey()) + "'");
            }
            Files.createSymbolicLink(link.getKey(), Path.of(link.getValue()));
        }
    }

    private Path admit(String entry) {
        if (++entries > MAX_ENTRIES) {
            throw refusal("has more than the limit of " + MAX_ENTRIES + " entries");
        }
        return inside(entry);
    }

    private Path inside(String entry) {
        Path target = root.resolve(entry).normalize();
        if (!target.startsWith(root)) {
            throw refusal("has an entry outside its own directory: '" + entry + "'");
        }
        return target;
    }

    private BadInputException refusal(String fault) {
        return new BadInputException("The archive " + name + " " + fault + ".");
    }
}
