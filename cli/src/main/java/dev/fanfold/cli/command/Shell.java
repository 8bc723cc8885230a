package dev.fanfold.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.runtime.local.LocalSettings;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.TypedNames;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a command was started in.
 *
 * @param out unbuffered, and unlike {@link System#out} it reports a failed write
 * @param terminal whether a person is watching {@code err}
 */
public record Shell(
        InputStream in,
        StandardOutput out,
        PrintStream err,
        boolean terminal,
        Path workingDirectory,
        Map<String, String> environment,
        Signals signals) {

    public static Shell ofThisProcess() {
        return new Shell(
                new FileInputStream(FileDescriptor.in),
                new StandardOutput(new FileOutputStream(FileDescriptor.out)),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
                Boolean.getBoolean("fanfold.terminal") && !"dumb".equals(System.getenv("TERM")),
                TrueBytes.workingDirectory(),
                System.getenv(),
                new ProcessSignals());
    }

    public Shell with(Map<String, String> variables) {
        return new Shell(in, out, err, terminal, workingDirectory, variables, signals);
    }

    /** Returns an environment variable. An empty one counts as absent. */
    public @Nullable String variable(String name) {
        String value = environment.get(name);
        return value == null || value.isEmpty() ? null : value;
    }

    public Path resolve(String path) {
        return TypedNames.isText(path)
                ? workingDirectory.resolve(path)
                : Locations.toPath(Locations.resolve(workingDirectory.toUri(), path));
    }

    public Path home() {
        String home = variable("HOME");
        return resolve(home == null ? System.getProperty("user.home") : home);
    }

    public Path temporaryDirectory() {
        String directory = variable("TMPDIR");
        return resolve(directory == null ? System.getProperty("java.io.tmpdir") : directory);
    }

    public Path cacheDirectory() {
        String cache = variable("XDG_CACHE_HOME");
        return (cache == null ? home().resolve(".cache") : resolve(cache)).resolve("fanfold");
    }

    /** Returns where local runs keep their finished work. */
    public Path keptDirectory() {
        String chosen = variable("FANFOLD_KEPT");
        return chosen != null
                ? resolve(chosen).resolve(LocalSettings.KEPT_FOLDER)
                : cacheDirectory().resolve("kept");
    }

    /** Returns where a cluster keeps its files unless told otherwise, and so where clients look for its token. */
    public Path defaultClusterDirectory() {
        return home().resolve(".fanfold");
    }

    public void println(String line) throws IOException {
        out.write((line + "\n").getBytes(UTF_8));
    }
}
