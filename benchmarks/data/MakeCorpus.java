import java.io.IOException;
import java.nio.file.Path;
import java.util.SplittableRandom;

/**
 * MakeCorpus SET DIR MIB: writes URLs or short documents, a quarter of which repeat an earlier one from anywhere in the set.
 * The bytes depend only on the size. It is compiled together with MakeData.
 */
public class MakeCorpus {
    static final int URL_BYTES = 56;
    static final int SNIPPET_BYTES = 214;

    public static void main(String[] args) {
        boolean urls = args[0].equals("urls");
        long perFile = (Long.parseLong(args[2]) << 20) / (urls ? URL_BYTES : SNIPPET_BYTES) / MakeData.FILES;
        MakeData.makeVocabulary();
        MakeData.Zipf words = new MakeData.Zipf(MakeData.VOCABULARY, 1.0);
        MakeData.inParallel(MakeData.FILES, file -> {
            SplittableRandom random = MakeData.random(9, file);
            try (MakeData.Out out = new MakeData.Out(Path.of(args[1], args[0] + "-" + file + (urls ? ".txt" : ".jsonl")))) {
                for (long id = file * perFile; id < (file + 1) * perFile; id++) {
                    // Every fourth record repeats one that is not itself a repeat.
                    boolean repeats = id % 4 == 3;
                    long original = repeats ? random.nextLong(id / 4 + 1) * 4 + random.nextInt(3) : id;
                    if (urls) {
                        url(new SplittableRandom(original), words, out);
                    } else {
                        snippet(id, new SplittableRandom(original), repeats ? random.nextInt(3) : 0, random, words, out);
                    }
                }
            }
        });
    }

    static void url(SplittableRandom random, MakeData.Zipf words, MakeData.Out out) throws IOException {
        out.put("https://www.");
        out.put(MakeData.lower[words.next(random)]);
        out.put(".example");
        for (int depth = 2 + random.nextInt(3); depth > 0; depth--) {
            out.put('/');
            out.put(MakeData.lower[words.next(random)]);
        }
        out.put("?id=" + random.nextInt(100_000_000) + '\n');
    }

    /** Each edit replaces a word, so that the repeats have every similarity from about 0.4 up. */
    static void snippet(long id, SplittableRandom own, int edits, SplittableRandom random, MakeData.Zipf words, MakeData.Out out)
            throws IOException {
        int[] ranks = new int[20 + own.nextInt(21)];
        for (int i = 0; i < ranks.length; i++) ranks[i] = words.next(own);
        for (int edit = 0; edit < edits; edit++) ranks[random.nextInt(ranks.length)] = words.next(random);
        out.put("{\"id\":" + id + ",\"text\":\"");
        for (int i = 0; i < ranks.length; i++) {
            out.put(i == 0 ? MakeData.capital[ranks[i]] : MakeData.lower[ranks[i]]);
            out.put(i + 1 < ranks.length ? ' ' : '.');
        }
        out.put("\"}\n");
    }
}
