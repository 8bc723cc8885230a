package dev.fanfold.cli.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.api.Job;
import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.Printable;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.runtime.source.Compilation;
import dev.fanfold.runtime.source.JavaJobs;
import dev.fanfold.storage.Sha256;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** Turns a Java job's files into a jar, unless the cache has one of the same files. */
public final class JobJars {
    private final Shell shell;
    private final boolean quiet;
    private final JarCache cache;

    public JobJars(Shell shell, boolean quiet) {
        this.shell = shell;
        this.quiet = quiet;
        this.cache = new JarCache(shell.cacheDirectory().resolve("compiled"));
    }

    /** Takes the libraries as they were typed, in class path order. */
    public JobJar of(JavaCode code, List<Path> typedLibraries) throws IOException {
        String key = key(code, typedLibraries);
        JobJar cached = cache.find(key);
        if (cached != null) {
            return cached;
        }
        List<Path> libraries =
                typedLibraries.stream().map(shell.workingDirectory()::resolve).toList();
        SortedMap<String, byte[]> entries = code.isSource() ? compile(code, libraries) : code.files();
        try {
            return cache.add(key, file -> JobJar.write(file, entries, libraries));
        } catch (IOException unwritable) {
            Path file = Files.createTempFile(shell.temporaryDirectory(), "fanfold-job", ".jar");
            file.toFile().deleteOnExit();
            return JobJar.write(file, entries, libraries);
        }
    }

    private String key(JavaCode code, List<Path> libraries) throws IOException {
        // Builds of one version differ in a checkout, so the API's time counts too.
        MessageDigest digest = Sha256.newDigest();
        digest.update((Job.class.getPackage().getImplementationVersion() + " "
                        + Files.getLastModifiedTime(JavaJobs.api()).toMillis() + "\0")
                .getBytes(UTF_8));
        for (Path library : libraries) {
            digest.update(TravellingFiles.sha256(shell, library).getBytes(UTF_8));
        }
        for (Map.Entry<String, byte[]> file : code.files().entrySet()) {
            digest.update(("\0" + file.getKey() + "\0" + file.getValue().length + "\0").getBytes(UTF_8));
            digest.update(file.getValue());
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    private SortedMap<String, byte[]> compile(JavaCode code, List<Path> libraries) throws IOException {
        JavaJobs.requireCompiler();
        List<Path> classPath = new ArrayList<>(List.of(JavaJobs.api()));
        classPath.addAll(libraries);
        StringWriter messages = new StringWriter();
        SortedMap<String, byte[]> classes = Compilation.compile(code.base(), code.files(), classPath, messages);
        if (classes == null || !quiet) {
            shell.err().print(Printable.lines(messages.toString()));
        }
        if (classes == null) {
            throw CommandException.silent(ExitStatus.USAGE);
        }
        return classes;
    }
}
