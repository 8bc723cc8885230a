package dev.fanfold.cli.source;

import dev.fanfold.cli.hadoop.DirectoryArchive;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds the modules and packages beside a script that it imports, directly or through one another. */
public final class PythonModules {
    public static final String SUFFIX = ".py";

    private PythonModules() {}

    /** Returns files and directories in name order. As Python does, it looks beside the target of a linked script. */
    public static List<Path> importedBy(Path script) throws IOException {
        Path real = script.toRealPath();
        Set<Path> found = new TreeSet<>();
        Deque<Path> unread = new ArrayDeque<>(List.of(real));
        while (!unread.isEmpty()) {
            for (String name : PythonImports.in(Files.readAllBytes(unread.pop()))) {
                Path module = find(real, name.split("\\.", -1));
                if (module != null && !module.equals(real) && found.add(module)) {
                    for (Path file : DirectoryArchive.entries(module)) {
                        if (isSource(file)) {
                            unread.add(file);
                        }
                    }
                }
            }
        }
        return List.copyOf(found);
    }

    /** Follows Python's order: a package with {@code __init__.py}, a module, and then a package without. */
    private static @Nullable Path find(Path script, String[] name) throws IOException {
        if (!isIdentifier(name[0])) {
            return null;
        }
        Path top = script.resolveSibling(name[0]);
        if (isSource(top.resolve("__init__.py"))) {
            return top;
        }
        Path module = script.resolveSibling(name[0] + SUFFIX);
        if (isSource(module)) {
            return module;
        }
        Path directory = top;
        for (int next = 1; Files.isDirectory(directory); next++) {
            if (holdsSource(directory)) {
                return top;
            }
            if (next == name.length || !isIdentifier(name[next])) {
                break;
            }
            directory = directory.resolve(name[next]);
        }
        return null;
    }

    private static boolean isIdentifier(String name) {
        return !name.isEmpty()
                && name.codePoints()
                        .allMatch(c -> Character.isUnicodeIdentifierPart(c) && !Character.isIdentifierIgnorable(c));
    }

    private static boolean holdsSource(Path directory) throws IOException {
        try (DirectoryStream<Path> sources = Files.newDirectoryStream(directory, PythonModules::isSource)) {
            return sources.iterator().hasNext();
        }
    }

    private static boolean isSource(Path file) {
        return file.toString().endsWith(SUFFIX) && Files.isRegularFile(file);
    }
}
