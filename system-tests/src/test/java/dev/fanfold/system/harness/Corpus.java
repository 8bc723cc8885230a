package dev.fanfold.system.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Generated text files, and what a plain sequential program makes of them. */
public final class Corpus {
    /** Each file is one map task. */
    public static final List<String> TASK_PER_FILE = List.of("--no-split", "--split-size", "1");

    private static final Pattern WORD = Pattern.compile("\\p{L}[\\p{L}\\p{M}]*");
    private static final Comparator<String> BYTE_ORDER =
            Comparator.comparing(text -> text.getBytes(UTF_8), Arrays::compareUnsigned);
    private static final String[] SYLLABLES = {"a", "Ka", "to", "ré", "mi", "ßu", "zo", "ж", "語", "e\u0301", "𝒳"};
    private static final String[] GAPS = {" ", " ", " ", ", ", " 42 ", "\t", "-"};

    private final Path directory;
    private final SortedMap<String, String> textByName = new TreeMap<>(BYTE_ORDER);

    public Corpus(Path directory, int files, int linesPerFile) throws IOException {
        this.directory = Files.createDirectories(directory);
        Random random = new Random(31L * files + linesPerFile);
        for (int file = 0; file < files; file++) {
            StringBuilder text = new StringBuilder();
            for (int line = 0; line < linesPerFile; line++) {
                for (int word = random.nextInt(9); word > 0; word--) {
                    for (int syllable = random.nextInt(4); syllable >= 0; syllable--) {
                        text.append(SYLLABLES[random.nextInt(SYLLABLES.length)]);
                    }
                    text.append(GAPS[random.nextInt(GAPS.length)]);
                }
                text.append('\n');
            }
            Path path = Files.writeString(directory.resolve("book-%04d.txt".formatted(file)), text);
            textByName.put(path.toString(), text.toString());
        }
    }

    public Path directory() {
        return directory;
    }

    public String wordCount() {
        Map<String, Integer> counts = new TreeMap<>(BYTE_ORDER);
        textByName.values().forEach(text -> words(text).forEach(word -> counts.merge(word, 1, Integer::sum)));
        return lines(counts.entrySet().stream().map(count -> count.getKey() + " " + count.getValue()));
    }

    public String index() {
        Map<String, Set<String>> files = new TreeMap<>(BYTE_ORDER);
        textByName.forEach((name, text) -> words(text)
                .forEach(word -> files.computeIfAbsent(word, unused -> new TreeSet<>(BYTE_ORDER))
                        .add(name)));
        return lines(files.entrySet().stream()
                .map(word -> word.getKey() + " " + word.getValue().size() + " " + String.join(",", word.getValue())));
    }

    public String text() {
        return String.join("", textByName.values());
    }

    /** Sorts lines by their bytes. No word holds a byte below a space, so lines that start with words sort by those. */
    public static String sorted(String text) {
        return lines(text.lines().sorted(BYTE_ORDER));
    }

    private static Stream<String> words(String text) {
        return WORD.matcher(text).results().map(MatchResult::group);
    }

    private static String lines(Stream<String> lines) {
        return lines.map(line -> line + "\n").collect(joining());
    }
}
