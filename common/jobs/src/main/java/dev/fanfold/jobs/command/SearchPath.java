package dev.fanfold.jobs.command;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The value of a {@code PATH} variable. */
record SearchPath(String value) {
    /** Returns the worker's own. */
    static SearchPath inherited() {
        return new SearchPath(System.getenv().getOrDefault("PATH", "/usr/bin:/bin"));
    }

    /** Returns the file that a shell in {@code directory} takes a program's name to mean. */
    Optional<Path> find(String program, Path directory) {
        List<File> candidates = program.contains("/")
                ? List.of(new File(program))
                : List.of(value.split(":", -1)).stream()
                        .map(entry -> new File(entry.isEmpty() ? "." : entry, program))
                        .toList();
        return candidates.stream()
                .map(file -> file.isAbsolute() ? file : new File(directory.toFile(), file.getPath()))
                .filter(File::isFile)
                .map(File::toPath)
                .findFirst();
    }
}
