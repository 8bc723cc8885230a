package dev.fanfold.runtime.source;

import dev.fanfold.api.Job;
import dev.fanfold.protocol.RefusedException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** The steps around a {@link Compilation}, which need no compiler. */
public final class JavaJobs {
    /** The name under which the compiled classes travel. */
    public static final String JAR = "fanfold-compiled.jar";

    /** The same files must give the same bytes, or a job could not resume. */
    private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private JavaJobs() {}

    /** @throws RefusedException if this Java has no compiler */
    public static void requireCompiler() {
        if (ModuleLayer.boot().findModule("jdk.compiler").isEmpty()) {
            throw needsJdk();
        }
    }

    static RefusedException needsJdk() {
        return new RefusedException("Compiling a job needs a JDK, and the Java in " + System.getProperty("java.home")
                + " is only a runtime. Set JAVA_HOME to a JDK, or give the job's class and its --jar.");
    }

    /** Returns what jobs are compiled against. */
    public static Path api() {
        return Path.of(URI.create(
                Job.class.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    /** Writes a jar, and closes the stream. */
    public static void writeJar(SortedMap<String, byte[]> entries, OutputStream out) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out))) {
            for (Map.Entry<String, byte[]> content : entries.entrySet()) {
                ZipEntry entry = new ZipEntry(content.getKey());
                entry.setTimeLocal(ENTRY_TIME);
                zip.putNextEntry(entry);
                zip.write(content.getValue());
            }
        }
    }

    /** Returns the classes that have this name, either in full or without their package and outer classes. */
    public static List<String> named(List<String> classes, String name) {
        if (classes.contains(name)) {
            return List.of(name);
        }
        String ending = "." + name.replace('$', '.');
        return classes.stream()
                .filter(one -> ("." + one.replace('$', '.')).endsWith(ending))
                .toList();
    }
}
