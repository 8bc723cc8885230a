package dev.fanfold.cli.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.storage.Sha256;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** The part of Fanfold that a worker needs, laid out as the package is. Thread-safe. */
final class WorkerPackage {
    private static final String LAUNCHER = "bin/fanfold";
    private static final int DIGEST_CHARS = 24;

    private final Path home;
    private final String digest;
    private final Path tar;
    private final Map<String, Path> files = new TreeMap<>();
    private boolean packed;

    /** {@code jars} are named by their paths below libexec. */
    WorkerPackage(Path home, Map<String, Path> jars, Path tar) throws IOException {
        this.home = home;
        this.tar = tar;
        files.put(LAUNCHER, home.resolve(LAUNCHER));
        jars.forEach((name, jar) -> files.put("libexec/" + name, jar));
        StringBuilder contents = new StringBuilder();
        for (Map.Entry<String, Path> file : files.entrySet()) {
            contents.append(file.getKey()).append(Sha256.of(file.getValue()));
        }
        digest = Sha256.of(new ByteArrayInputStream(contents.toString().getBytes(UTF_8)))
                .substring(0, DIGEST_CHARS);
    }

    Path home() {
        return home;
    }

    String digest() {
        return digest;
    }

    /** Returns a tar of one directory that is named by the digest. Its last file, {@code whole}, shows that none is missing. */
    synchronized Path tar() throws IOException {
        if (!packed) {
            try (TarArchiveOutputStream out =
                    new TarArchiveOutputStream(new BufferedOutputStream(Files.newOutputStream(tar)))) {
                out.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
                for (Map.Entry<String, Path> file : files.entrySet()) {
                    add(out, file.getKey(), Files.readAllBytes(file.getValue()));
                }
                add(out, "whole", new byte[0]);
            }
            packed = true;
        }
        return tar;
    }

    private void add(TarArchiveOutputStream out, String name, byte[] content) throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry(digest + "/" + name);
        entry.setSize(content.length);
        entry.setMode(name.equals(LAUNCHER) ? 0755 : 0644);
        out.putArchiveEntry(entry);
        out.write(content);
        out.closeArchiveEntry();
    }
}
