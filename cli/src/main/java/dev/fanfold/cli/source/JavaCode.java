package dev.fanfold.cli.source;

import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.Shell;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The files of a Java job. They are read once, so that an edit cannot come between their digest and their compilation.
 *
 * @param base the directory that the names are relative to, as it was typed
 * @param isSource whether the files are sources, and not the classes and resources of a class path's directory
 */
public record JavaCode(Path base, SortedMap<String, byte[]> files, boolean isSource) {
    public static final String SUFFIX = ".java";
    static final String CLASS_SUFFIX = ".class";

    public static JavaCode ofFile(Shell shell, String typed) {
        Path file = Path.of(typed);
        return read(shell, file.resolveSibling(""), List.of(String.valueOf(file.getFileName())), true);
    }

    /** Returns the sources below a directory, or else all its files if it has classes, or else null. */
    public static @Nullable JavaCode ofDirectory(Shell shell, String typed) throws IOException {
        List<String> names = namesBelow(shell.resolve(typed));
        List<String> sources = new ArrayList<>();
        boolean hasClasses = false;
        for (String name : names) {
            hasClasses |= name.endsWith(CLASS_SUFFIX);
            // A job runs on a class path, where a module's declaration has no effect.
            if (name.endsWith(SUFFIX) && !("/" + name).endsWith("/module-info.java")) {
                sources.add(name);
            }
        }
        if (!sources.isEmpty()) {
            return read(shell, Path.of(typed), sources, true);
        }
        return hasClasses ? read(shell, Path.of(typed), names, false) : null;
    }

    private static JavaCode read(Shell shell, Path base, List<String> names, boolean isSource) {
        SortedMap<String, byte[]> files = new TreeMap<>();
        for (String name : names) {
            Path file = base.resolve(name);
            try {
                files.put(name, Files.readAllBytes(shell.workingDirectory().resolve(file)));
            } catch (IOException e) {
                throw CommandException.unreadable(file, e);
            }
        }
        return new JavaCode(base, files, isSource);
    }

    /** Passes over what is hidden, such as a repository's history and an editor's copies. */
    private static List<String> namesBelow(Path root) throws IOException {
        List<String> names = new ArrayList<>();
        Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                return isHidden(directory) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile() && !isHidden(file)) {
                    names.add(root.relativize(file).toString());
                }
                return FileVisitResult.CONTINUE;
            }

            private boolean isHidden(Path path) {
                return !path.equals(root) && String.valueOf(path.getFileName()).startsWith(".");
            }
        });
        return names;
    }
}
