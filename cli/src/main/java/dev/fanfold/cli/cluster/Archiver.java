package dev.fanfold.cli.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * The process that makes a {@link ClassArchive}, at low priority. It is nobody's child and ends by itself, since
 * servers are often killed outright, with all that they started.
 */
final class Archiver {
    private static final List<String> DETACHED =
            List.of("/bin/sh", "-c", "trap '' HUP; nice -n 10 \"$@\" </dev/null &", "sh");

    private static final int MAX_RECORDING_SECONDS = 60;
    private static final int QUIET_SECONDS = 3;
    private static final int MAX_DUMP_SECONDS = 300;
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofHours(1);

    private final ClassArchive archive;

    Archiver(ClassArchive archive) {
        this.archive = archive;
    }

    /**
     * Starts the process, for an archive that the caller has claimed.
     *
     * @param landmark see {@link #keepRecording}
     * @param jvm starts a JVM with the server's options and class path
     */
    static void start(ClassArchive archive, String landmark, List<String> jvm) throws IOException {
        List<String> command = new ArrayList<>(DETACHED);
        command.addAll(List.of(jvm.get(0), "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Archiver.class.getName()));
        command.addAll(List.of(archive.directory().toString(), archive.version(), landmark));
        command.add(System.getProperty("fanfold.pid", "0"));
        command.addAll(jvm);
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(Redirect.DISCARD);
        // The servers' secrets and the user's Java agents are not for this process.
        builder.environment().keySet().retainAll(List.of("PATH", "LC_ALL"));
        builder.start();
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        ClassArchive archive = new ClassArchive(Path.of(args[0]), args[1]);
        Archiver archiver = new Archiver(archive);
        String landmark = args[2];
        if (!Files.exists(archive.classList())) {
            Optional<ProcessHandle> launcher = ProcessHandle.of(Long.parseLong(args[3]));
            archiver.awaitRecording(
                    landmark, () -> launcher.filter(ProcessHandle::isAlive).isPresent());
            if (!archiver.keepRecording(landmark)) {
                archive.releaseClaim();
                return;
            }
        }
        archiver.dump(List.of(args).subList(4, args.length));
    }

    /** Waits until the server is at work and loads no more classes, or has ended. */
    private void awaitRecording(String landmark, BooleanSupplier running) throws IOException, InterruptedException {
        long size = 0;
        int quiet = 0;
        for (int second = 0; second < MAX_RECORDING_SECONDS && running.getAsBoolean(); second++) {
            archive.renewClaim(Duration.ZERO);
            TimeUnit.SECONDS.sleep(1);
            long before = size;
            size = archive.recording().toFile().length();
            quiet = size == before ? quiet + 1 : 0;
            if (quiet == QUIET_SECONDS && recorded().contains(landmark)) {
                return;
            }
        }
    }

    /**
     * Turns the recording into the class list, unless it is of a start that failed or stalled.
     *
     * @param landmark a class that only a server at work loads
     */
    boolean keepRecording(String landmark) throws IOException {
        List<String> lines = recorded();
        Files.deleteIfExists(archive.recording());
        if (!lines.contains(landmark)) {
            return false;
        }
        Files.move(Files.write(ownFile("list"), lines, ISO_8859_1), archive.classList(), ATOMIC_MOVE);
        return true;
    }

    /** Leaves out a line that is half written, and the classes of users' jars, which have a source. */
    private List<String> recorded() throws IOException {
        String text = Files.exists(archive.recording()) ? Files.readString(archive.recording(), ISO_8859_1) : "";
        return text.substring(0, text.lastIndexOf('\n') + 1)
                .lines()
                .filter(line -> !line.contains(" source: "))
                .map(line -> line.contains(" id: ") ? line.substring(0, line.indexOf(" id: ")) : line)
                .toList();
    }

    /** Makes the archive of the class list. A failure leaves a log, and keeps others from trying for a while. */
    void dump(List<String> jvm) throws IOException, InterruptedException {
        Path partial = ownFile("jsa");
        List<String> command = new ArrayList<>(jvm);
        command.addAll(List.of(
                "-Xshare:dump", "-XX:SharedClassListFile=" + archive.classList(), "-XX:SharedArchiveFile=" + partial));
        Process dump = new ProcessBuilder(command)
                .directory(archive.directory().toFile())
                .redirectErrorStream(true)
                .redirectOutput(archive.named("log").toFile())
                .start();
        try {
            for (int second = 0; second < MAX_DUMP_SECONDS && !dump.waitFor(1, TimeUnit.SECONDS); second++) {
                archive.renewClaim(Duration.ZERO);
            }
        } finally {
            dump.destroyForcibly();
        }
        if (dump.waitFor() == 0) {
            publish(partial);
        } else {
            Files.deleteIfExists(partial);
            Files.deleteIfExists(archive.classList());
            archive.renewClaim(PAUSE_AFTER_FAILURE);
        }
    }

    private void publish(Path partial) throws IOException {
        // The JVM does not check an archive's contents, and would crash on one that a power cut had left with holes.
        partial.toFile().setWritable(true);
        try (FileChannel channel = FileChannel.open(partial, WRITE)) {
            channel.force(true);
        }
        Files.move(partial, archive.file(), ATOMIC_MOVE);
        try (DirectoryStream<Path> files = Files.newDirectoryStream(archive.directory())) {
            for (Path file : files) {
                if (!file.equals(archive.file())) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    private Path ownFile(String suffix) throws IOException {
        return Files.createTempFile(archive.directory(), archive.version() + ".", ".partial-" + suffix);
    }
}
