package dev.fanfold.runtime.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.protocol.RefusedException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** Compiles sources in memory. No other class names the compiler's, so a run that compiles nothing loads none of them. */
public final class Compilation {
    /** The oldest Java that a worker may run. */
    private static final int RELEASE = 17;

    private Compilation() {}

    /** Returns the class files by their names in a jar, or null after errors. Messages are written as javac writes them. */
    public static @Nullable SortedMap<String, byte[]> compile(
            Path base, Map<String, byte[]> files, List<Path> classPath, Writer messages) throws IOException {
        List<Source> sources = new ArrayList<>();
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            sources.add(new Source(base.resolve(file.getKey()), file.getValue()));
        }
        List<String> options = new ArrayList<>(List.of("-proc:none", "-parameters"));
        if (Runtime.version().feature() > RELEASE) {
            options.addAll(List.of("--release", Integer.toString(RELEASE)));
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager standard = compiler.getStandardFileManager(null, null, UTF_8)) {
            standard.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
            standard.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
            Classes classes = new Classes(standard);
            JavaCompiler.CompilationTask task;
            try {
                task = compiler.getTask(messages, classes, null, options, null, sources);
            } catch (IllegalArgumentException lacksOlderReleases) {
                throw JavaJobs.needsJdk();
            }
            return task.call() ? classes.files : null;
        }
    }

    private static final class Source extends SimpleJavaFileObject {
        private final Path typed;
        private final String text;

        Source(Path typed, byte[] content) {
            super(typed.toUri(), Kind.SOURCE);
            this.typed = typed;
            try {
                String decoded =
                        UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString();
                text = decoded.startsWith("\ufeff") ? decoded.substring(1) : decoded;
            } catch (CharacterCodingException e) {
                throw new RefusedException(typed + " is not valid UTF-8. Save it in that encoding.");
            }
        }

        @Override
        public String getName() {
            return typed.toString();
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        /** As with {@code java File.java}, a public class may be in a file of any name. */
        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return simpleName.endsWith("-info") ? super.isNameCompatible(simpleName, kind) : kind == Kind.SOURCE;
        }
    }

    private static final class Classes extends ForwardingJavaFileManager<JavaFileManager> {
        final SortedMap<String, byte[]> files = new TreeMap<>();

        Classes(JavaFileManager standard) {
            super(standard);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
            String name = className.replace('.', '/') + kind.extension;
            URI uri = Path.of(name).toUri();
            return new SimpleJavaFileObject(uri, kind) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override
                        public void close() {
                            files.put(name, toByteArray());
                        }
                    };
                }
            };
        }
    }
}
