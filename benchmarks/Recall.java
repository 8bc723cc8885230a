import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Recall DOCUMENTS LIST...: judges what {@code dedupe --near T --list --id id --output-format jsonl} printed, against the
 * Jaccard index of every pair of documents that share a run. It has no code in common with Fanfold, and samples nothing.
 */
public class Recall {
    static final int RUN_WORDS = 5;
    static final int DOCUMENT_BITS = 20;
    static final double[] LEVELS = {0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 1.01};
    static final JsonMapper JSON = new JsonMapper();

    record Document(String id, String shortText, long[] runs) {}

    record Pair(int one, int other, double similarity) {}

    public static void main(String[] args) throws IOException {
        List<Document> documents = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of(args[0]))) {
            for (Path file : files.sorted().toList()) {
                documents.addAll(Files.readAllLines(file).parallelStream().map(Recall::read).toList());
            }
        }
        if (documents.size() > 1 << DOCUMENT_BITS) throw new IllegalArgumentException("Over a million documents.");
        List<Pair> pairs = similarPairs(documents);
        System.out.printf(Locale.ROOT, "%,d documents%n", documents.size());
        for (int list = 1; list < args.length; list++) judge(documents, pairs, Path.of(args[list]));
    }

    static Document read(String line) {
        JsonNode row = JSON.readTree(line);
        String text = Normalizer.normalize(row.get("text").asString(), Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
        long[] words = words(text);
        long[] runs = new long[Math.max(0, words.length - RUN_WORDS + 1)];
        for (int at = 0; at < runs.length; at++) {
            for (int word = at; word < at + RUN_WORDS; word++) runs[at] = mix(runs[at], words[word]);
            runs[at] >>>= DOCUMENT_BITS;
        }
        Arrays.sort(runs);
        int distinct = 0;
        for (long run : runs) if (distinct == 0 || runs[distinct - 1] != run) runs[distinct++] = run;
        String shortText = distinct == 0 && !text.isBlank() ? text.strip().replaceAll("\\s+", " ") : null;
        return new Document(row.get("id").asString(), shortText, Arrays.copyOf(runs, distinct));
    }

    static long[] words(String text) {
        long[] words = new long[text.length() + 1];
        int count = 0;
        boolean joins = false;
        for (int at = 0, character; at < text.length(); at += Character.charCount(character)) {
            character = text.codePointAt(at);
            boolean letter = Character.isLetterOrDigit(character);
            boolean alone = letter && character > 0xDFF && switch (Character.UnicodeScript.of(character)) {
                case HAN, HIRAGANA, KATAKANA, THAI, LAO, KHMER, MYANMAR -> true;
                default -> false;
            };
            int type = Character.getType(character);
            boolean mark = joins && (type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK);
            if (letter || mark) {
                if (!joins || alone) count++;
                words[count - 1] = mix(words[count - 1], character);
            }
            joins = (letter && !alone) || mark;
        }
        return Arrays.copyOf(words, count);
    }

    static long mix(long hash, long next) {
        long mixed = (hash + next + 1) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ mixed >>> 31) * 0x94D049BB133111EBL;
        return mixed ^ mixed >>> 29;
    }

    /** Counts each document's shared runs with every earlier one, through the list of each run's documents. */
    static List<Pair> similarPairs(List<Document> documents) {
        long[] postings = new long[documents.stream().mapToInt(document -> document.runs.length).sum()];
        for (int document = 0, at = 0; document < documents.size(); document++) {
            for (long run : documents.get(document).runs) postings[at++] = run << DOCUMENT_BITS | document;
        }
        Arrays.parallelSort(postings);
        ThreadLocal<int[][]> scratch = ThreadLocal.withInitial(() -> new int[2][documents.size()]);
        List<Pair> pairs = new ArrayList<>(IntStream.range(0, documents.size()).parallel().boxed().<Pair>mapMulti((document, out) -> {
            int[] shared = scratch.get()[0], met = scratch.get()[1];
            int count = 0;
            long[] runs = documents.get(document).runs;
            for (long run : runs) {
                int own = Arrays.binarySearch(postings, run << DOCUMENT_BITS | document);
                for (int at = own - 1; at >= 0 && postings[at] >>> DOCUMENT_BITS == run; at--) {
                    int other = (int) postings[at] & ((1 << DOCUMENT_BITS) - 1);
                    if (shared[other]++ == 0) met[count++] = other;
                }
            }
            for (int i = 0; i < count; i++) {
                int other = met[i];
                double similarity = 2 * shared[other] < runs.length ? 0
                        : (double) shared[other] / (runs.length + documents.get(other).runs.length - shared[other]);
                if (similarity >= LEVELS[0]) out.accept(new Pair(other, document, similarity));
                shared[other] = 0;
            }
        }).toList());
        Map<String, List<Integer>> shortTexts = new HashMap<>();
        for (int document = 0; document < documents.size(); document++) {
            if (documents.get(document).shortText == null) continue;
            List<Integer> equals = shortTexts.computeIfAbsent(documents.get(document).shortText, text -> new ArrayList<>());
            for (int other : equals) pairs.add(new Pair(other, document, 1));
            equals.add(document);
        }
        return pairs;
    }

    static void judge(List<Document> documents, List<Pair> pairs, Path list) throws IOException {
        Map<String, String> kept = new HashMap<>();
        for (String line : Files.readAllLines(list)) {
            kept.put(JSON.readTree(line).get("id").asString(), JSON.readTree(line).get("kept").asString());
        }
        long[] all = new long[LEVELS.length], together = new long[LEVELS.length];
        Map<String, Double> nearest = new HashMap<>();
        for (Pair pair : pairs) {
            String one = documents.get(pair.one).id, other = documents.get(pair.other).id;
            int level = 0;
            while (pair.similarity >= LEVELS[level + 1]) level++;
            all[level]++;
            together[level] += kept.getOrDefault(one, one).equals(kept.getOrDefault(other, other)) ? 1 : 0;
            nearest.merge(one, pair.similarity, Math::max);
            nearest.merge(other, pair.similarity, Math::max);
        }
        System.out.printf(Locale.ROOT, "%n%s drops %,d documents%n", list.getFileName(), kept.size());
        System.out.println("| similarity from | pairs up to the next row | of those, in one cluster | dropped with no neighbour that similar |");
        System.out.println("| ---: | ---: | ---: | ---: |");
        for (int level = 0; level + 1 < LEVELS.length; level++) {
            double least = LEVELS[level];
            long lonely = kept.keySet().stream().filter(id -> nearest.getOrDefault(id, 0.0) < least).count();
            System.out.printf(Locale.ROOT, "| %.2f | %,d | %.2f%% | %.2f%% |%n",
                    least, all[level], 100.0 * together[level] / all[level], 100.0 * lonely / kept.size());
        }
    }
}
