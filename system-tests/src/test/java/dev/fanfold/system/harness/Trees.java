package dev.fanfold.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Directory trees, which other processes may be changing. */
public final class Trees {
    private Trees() {}

    /** Returns the files at any depth, in name order. A missing directory has none. */
    public static List<Path> files(Path directory) {
        List<Path> files = new ArrayList<>();
        for (Path child : children(directory)) {
            if (Files.isDirectory(child)) {
                files.addAll(files(child));
            } else {
                files.add(child);
            }
        }
        return files;
    }

    public static List<String> names(Path directory) {
        return children(directory).stream()
                .map(child -> child.getFileName().toString())
                .toList();
    }

    public static long bytes(Path directory) {
        return files(directory).stream()
                .mapToLong(file -> file.toFile().length())
                .sum();
    }

    /** Returns the parts of a job's output as one text, after checking that the output is whole and has nothing else. */
    public static String output(Path directory) throws IOException {
        List<String> names = names(directory);
        assertThat(names).contains("_SUCCESS").allMatch(name -> name.matches("_SUCCESS|mr-out-\\d+(\\.csv)?"));
        StringBuilder text = new StringBuilder();
        for (String name : names) {
            text.append(Files.readString(directory.resolve(name)));
        }
        return text.toString();
    }

    public static void delete(Path tree) throws IOException {
        // Listing a named pipe, such as a killed worker leaves, would wait for a writer.
        if (Files.isDirectory(tree, LinkOption.NOFOLLOW_LINKS)) {
            for (Path child : children(tree)) {
                delete(child);
            }
        }
        Files.deleteIfExists(tree);
    }

    private static List<Path> children(Path directory) {
        try (Stream<Path> children = Files.list(directory)) {
            return children.sorted().toList();
        } catch (IOException | UncheckedIOException missingOrNoDirectory) {
            return List.of();
        }
    }
}
