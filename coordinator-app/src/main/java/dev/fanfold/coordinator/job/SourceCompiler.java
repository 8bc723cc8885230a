package dev.fanfold.coordinator.job;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Job;
import dev.fanfold.coordinator.upload.Upload;
import dev.fanfold.coordinator.upload.Uploads;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.runtime.Units;
import dev.fanfold.runtime.source.Compilation;
import dev.fanfold.runtime.source.JavaJobs;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.Type;
import org.springframework.stereotype.Component;
import org.springframework.util.FileSystemUtils;

/** Makes a jar of uploaded Java files. None of their code runs here: no annotation processor is used and no class is loaded. */
@Component
public class SourceCompiler {
    private static final int MAX_SOURCE_BYTES = 2 << 20;
    private static final int MAX_MESSAGE_LINES = 40;

    private final Uploads uploads;

    /** A stored jar, and the job in it. */
    public record Compiled(JobRequest.Attached jar, String jobClass) {}

    SourceCompiler(Uploads uploads) {
        this.uploads = uploads;
    }

    /**
     * Compiles one job at a time, since the compiler shares the coordinator's heap.
     *
     * @param wanted the job's class, which is needed only if there are several
     * @throws RefusedException with the compiler's errors
     */
    public synchronized Compiled compile(
            List<JobRequest.Attached> sources, List<JobRequest.Attached> libraries, @Nullable String wanted)
            throws IOException {
        JavaJobs.requireCompiler();
        SortedMap<String, byte[]> classes;
        Path copies = Files.createTempDirectory("fanfold-compile");
        try {
            classes = classesOf(read(sources, copies), libraries, copies);
        } finally {
            FileSystemUtils.deleteRecursively(copies);
        }
        String jobClass = choose(classes, wanted);
        ByteArrayOutputStream jar = new ByteArrayOutputStream();
        JavaJobs.writeJar(classes, jar);
        Upload stored = uploads.put(new ByteArrayInputStream(jar.toByteArray()));
        return new Compiled(new JobRequest.Attached(JavaJobs.JAR, stored.sha256()), jobClass);
    }

    private Map<String, byte[]> read(List<JobRequest.Attached> sources, Path copies) throws IOException {
        Map<String, byte[]> files = new TreeMap<>();
        long bytes = 0;
        for (JobRequest.Attached source : sources) {
            String name = requireNonNull(source.name());
            if (!name.endsWith(".java")) {
                throw new RefusedException("--source: '" + name + "' is not a .java file.");
            }
            Path copy = copy(source, copies);
            bytes += Files.size(copy);
            if (bytes > MAX_SOURCE_BYTES) {
                throw new RefusedException("--source are over the limit of " + Units.bytes(MAX_SOURCE_BYTES)
                        + " in all. Compile them, and add --jar FILE.");
            }
            files.put(name, Files.readAllBytes(copy));
        }
        return files;
    }

    private SortedMap<String, byte[]> classesOf(
            Map<String, byte[]> sources, List<JobRequest.Attached> libraries, Path copies) throws IOException {
        List<Path> classPath = new ArrayList<>(List.of(JavaJobs.api()));
        for (JobRequest.Attached library : libraries) {
            classPath.add(copy(library, copies));
        }
        StringWriter messages = new StringWriter();
        SortedMap<String, byte[]> classes = Compilation.compile(Path.of(""), sources, classPath, messages);
        if (classes == null) {
            String errors = messages.toString().lines().limit(MAX_MESSAGE_LINES).collect(Collectors.joining("\n"));
            throw new RefusedException("--source do not compile:\n" + errors);
        }
        return classes;
    }

    private Path copy(JobRequest.Attached upload, Path directory) throws IOException {
        Path copy = Files.createTempFile(directory, null, ".jar");
        uploads.download(requireNonNull(upload.sha256()), copy);
        return copy;
    }

    private static String choose(SortedMap<String, byte[]> classes, @Nullable String wanted) {
        List<String> candidates = classes.values().stream()
                .map(ClassReader::new)
                // A class may have become a job through a library, so one that is named need not be seen to be one.
                .filter(type -> !Modifier.isAbstract(type.getAccess()) && (wanted != null || isJob(type, classes)))
                .map(type -> type.getClassName().replace('/', '.'))
                .filter(name -> !name.matches(".*\\$\\d.*"))
                .toList();
        List<String> chosen = wanted == null ? candidates : JavaJobs.named(candidates, wanted);
        if (chosen.size() == 1) {
            return chosen.get(0);
        }
        throw new RefusedException(
                candidates.isEmpty()
                        ? "None of the classes in --source implements " + Job.class.getName()
                                + ". If one does through a library, name it in --class."
                        : "In --class, name one of " + String.join(", ", candidates) + ".");
    }

    private static boolean isJob(ClassReader type, Map<String, byte[]> classes) {
        return Stream.concat(Stream.ofNullable(type.getSuperName()), Stream.of(type.getInterfaces()))
                .anyMatch(parent -> {
                    byte[] own = classes.get(parent + ".class");
                    return own == null
                            ? parent.equals(Type.getInternalName(Job.class))
                            : isJob(new ClassReader(own), classes);
                });
    }
}
