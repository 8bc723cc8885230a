package dev.fanfold.cli.run;

import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.hadoop.DirectoryArchive;
import dev.fanfold.cli.source.TravellingFiles;
import dev.fanfold.protocol.Attachment;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.storage.FileMode;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Sha256;
import dev.fanfold.storage.TypedNames;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Turns a request into a job, by putting what only this process can read where tasks can. */
abstract class Staging {
    private final Shell shell;

    Staging(Shell shell) {
        this.shell = shell;
    }

    /** Returns where tasks find a jar or side file. */
    abstract URI placeFile(Path file, String sha256) throws IOException, InterruptedException;

    /** Looks for a reason to refuse the job, so that input that can be read only once is not read in vain. */
    abstract void checkEarly(JobRequest request) throws IOException, InterruptedException;

    /** Stores input that can be read only once, and returns where. */
    abstract URI placeStream(InputStream content) throws IOException, InterruptedException;

    final JobSpec stage(JobRequest request) throws IOException, InterruptedException {
        requireText(request.params());
        List<Attachment> jars = attach(request.jars(), List.of());
        List<Attachment> files = attach(request.files(), request.archives());
        List<InputSpec> inputs = new ArrayList<>();
        for (InputSpec input : request.inputs()) {
            if (isStandardInput(input.path()) || isPipe(shell.resolve(input.path()))) {
                checkEarly(request);
                inputs.add(new InputSpec(input.input(), input.path(), placePipe(input.path())));
            } else {
                inputs.add(input);
            }
        }
        return new JobSpec(
                request.job(),
                request.name(),
                request.params(),
                Locations.asDirectory(shell.workingDirectory().toUri()),
                inputs,
                jars,
                files,
                request.read(),
                request.output(),
                request.parallelism(),
                request.policy());
    }

    /** A pattern or a command would reach the job with other bytes than were typed. */
    private static void requireText(Map<String, List<String>> params) {
        for (Map.Entry<String, List<String>> param : params.entrySet()) {
            for (String value : param.getValue()) {
                if (!TypedNames.isText(value)) {
                    throw CommandException.usage("The value of '" + param.getKey() + "' is not valid UTF-8."
                            + " Type it in UTF-8, and name the input's own encoding with --encoding.");
                }
            }
        }
    }

    static boolean isStandardInput(String path) {
        return path.equals("-") || path.equals("/dev/stdin");
    }

    private URI placePipe(String path) throws IOException, InterruptedException {
        if (isStandardInput(path)) {
            return placeStream(shell.in());
        }
        try (InputStream pipe = new FileInputStream(shell.resolve(path).toFile())) {
            return placeStream(pipe);
        }
    }

    /**
     * Returns whether a path is a FIFO, one of this process's descriptors, as a shell's {@code <(command)} is, or one of
     * the kernel's files, whose size says nothing of their content.
     */
    private static boolean isPipe(Path path) throws IOException {
        if (path.startsWith("/dev/fd")) {
            return Files.exists(path);
        }
        if (path.startsWith("/proc") || path.startsWith("/sys")) {
            return Files.exists(path) && !Files.isDirectory(path);
        }
        return !Files.isRegularFile(path)
                && !Files.isDirectory(path)
                && Files.exists(path)
                && FileMode.typeOf((int) Files.getAttribute(path, "unix:mode")) == FileMode.FIFO;
    }

    /** A directory can travel only if the job unpacks what has its name. */
    private List<Attachment> attach(Map<String, Path> files, List<String> unpacked)
            throws IOException, InterruptedException {
        List<Attachment> attachments = new ArrayList<>();
        for (Map.Entry<String, Path> entry : files.entrySet()) {
            Path file = shell.workingDirectory().resolve(entry.getValue());
            if (Files.isDirectory(file) && unpacked.contains(entry.getKey())) {
                attachments.add(attachDirectory(entry.getKey(), file));
                continue;
            }
            String sha256 = TravellingFiles.sha256(shell, entry.getValue());
            attachments.add(new Attachment(entry.getKey(), placeFile(file, sha256), sha256));
        }
        return attachments;
    }

    private Attachment attachDirectory(String name, Path directory) throws InterruptedException {
        try (FileChannel tar = DirectoryArchive.pack(directory, shell.temporaryDirectory())) {
            String sha256 = Sha256.of(Channels.newInputStream(tar));
            return new Attachment(name, placeStream(Channels.newInputStream(tar.position(0))), sha256);
        } catch (IOException e) {
            throw CommandException.usage("Cannot ship the directory " + directory + ": " + e.getMessage() + ".");
        }
    }
}
