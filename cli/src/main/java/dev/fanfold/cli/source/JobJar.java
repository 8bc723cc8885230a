package dev.fanfold.cli.source;

import dev.fanfold.api.Job;
import dev.fanfold.cli.command.CommandException;
import dev.fanfold.runtime.source.JavaJobs;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;

/**
 * A jar that was made of a job's files.
 *
 * @param jobs the binary names of its classes that implement {@link Job}, of which there is at least one
 */
public record JobJar(Path file, List<String> jobs) {

    static JobJar write(Path file, SortedMap<String, byte[]> entries, List<Path> libraries) throws IOException {
        JavaJobs.writeJar(entries, Files.newOutputStream(file));
        List<URL> classPath = new ArrayList<>(List.of(file.toUri().toURL()));
        for (Path library : libraries) {
            classPath.add(library.toUri().toURL());
        }
        try (URLClassLoader loader = new URLClassLoader(classPath.toArray(new URL[0]), Job.class.getClassLoader())) {
            return new JobJar(file, jobsAmong(entries.keySet(), loader));
        }
    }

    /** Classes are loaded but not initialised, so none of their code runs. */
    private static List<String> jobsAmong(Collection<String> entries, ClassLoader loader) {
        List<String> jobs = new ArrayList<>();
        String trouble = "";
        for (String entry : entries) {
            // No class has a dash in its name, as module-info and the versions below META-INF do.
            if (!entry.endsWith(JavaCode.CLASS_SUFFIX) || entry.contains("-")) {
                continue;
            }
            String name = entry.substring(0, entry.lastIndexOf('.')).replace('/', '.');
            try {
                Class<?> type = Class.forName(name, false, loader);
                if (Job.class.isAssignableFrom(type)
                        && !Modifier.isAbstract(type.getModifiers())
                        && type.getCanonicalName() != null) {
                    jobs.add(name);
                }
            } catch (ClassNotFoundException | LinkageError | SecurityException e) {
                trouble = "\n" + entry + " cannot be loaded: " + e;
            }
        }
        if (jobs.isEmpty()) {
            throw CommandException.usage("None of the job's classes implements " + Job.class.getName() + "." + trouble);
        }
        return jobs;
    }
}
