import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Writes the benchmark inputs. The bytes depend only on the size and the seed. */
public class MakeData {
    static final int FILES = 8;
    static final int VOCABULARY = 600_000; // capitalised forms bring the distinct words to about 1M
    static final int USERS = 1_000_000;
    static final String USAGE = "usage: java MakeData.java DIR [--mb N] [--seed S]";

    static long seed = 1;
    static byte[][] lower, capital, upper;

    public static void main(String[] args) throws IOException {
        long mb = 1024;
        if (args.length % 2 == 0 || args[0].startsWith("-")) fail(USAGE);
        for (int i = 1; i < args.length; i += 2) {
            if (!args[i + 1].matches("[0-9]{1,12}")) fail(USAGE);
            switch (args[i]) {
                case "--mb" -> mb = Long.parseLong(args[i + 1]);
                case "--seed" -> seed = Long.parseLong(args[i + 1]);
                default -> fail(USAGE);
            }
        }
        Path dir = Path.of(args[0]);
        for (String set : new String[] {"text", "text-small", "records", "events", "tree"}) {
            if (Files.exists(dir.resolve(set))) fail(dir.resolve(set) + " exists already");
        }
        long total = mb << 20;
        makeVocabulary();
        Zipf words = new Zipf(VOCABULARY, 1.0), users = new Zipf(USERS, 0.8);
        writeSet(dir, "text", "text-%d.txt", 1, total, (out, random, size) -> text(out, random, size, words));
        // The same streams cut earlier: each file is the start of its namesake in text/.
        writeSet(dir, "text-small", "text-%d.txt", 1, Math.min(total, 128 << 20),
                (out, random, size) -> text(out, random, size, words));
        writeSet(dir, "records", "records-%d.txt", 2, total, MakeData::records);
        writeSet(dir, "events", "events-%d.csv", 3, total, (out, random, size) -> events(out, random, size, users));
        tree(dir.resolve("tree"), total, (int) Math.max(1, 40_000 * mb / 1024));
    }

    static void makeVocabulary() {
        SplittableRandom random = random(0, 0);
        String[] endings = {"ing", "ed", "s", "er", "ly", "tion"};
        lower = new byte[VOCABULARY][];
        capital = new byte[VOCABULARY][];
        upper = new byte[VOCABULARY][];
        Set<String> seen = new HashSet<>();
        for (int rank = 0; rank < VOCABULARY; ) {
            // Frequent words are short: about 5 letters in running text, 9 in the dictionary.
            int length = (int) Math.max(1, Math.round(
                    1.9 + 1.25 * StrictMath.log10(rank + 1) + (random.nextDouble() + random.nextDouble() - 1) * (1.5 + StrictMath.log10(rank + 1) / 2)));
            StringBuilder word = new StringBuilder();
            int script = rank < 50 ? 99 : random.nextInt(200);
            if (script == 0) {
                for (int i = 0; i < length; i++) word.append((char) ('\u0430' + random.nextInt(32)));
            } else if (script == 1) {
                for (int i = 0; i <= length / 3; i++) word.append((char) ('\u4e00' + random.nextInt(4000)));
            } else {
                String ending = length > 5 && random.nextInt(3) == 0 ? endings[random.nextInt(endings.length)] : "";
                boolean vowel = random.nextInt(3) == 0;
                while (word.length() < length - ending.length()) {
                    String letters = vowel ? "eeeaaooiiuy" : "tttnnnssshhrrrddllccmmwfgpbvkjxqz";
                    word.append(letters.charAt(random.nextInt(letters.length())));
                    if (random.nextInt(5) > 0) vowel = !vowel;
                }
                word.append(ending);
                if (script == 2) word.setCharAt(random.nextInt(word.length()), '\u00e9');
            }
            String w = word.toString();
            if (!seen.add(w)) continue;
            lower[rank] = w.getBytes(UTF_8);
            capital[rank] = (w.substring(0, 1).toUpperCase(Locale.ROOT) + w.substring(1)).getBytes(UTF_8);
            upper[rank++] = w.toUpperCase(Locale.ROOT).getBytes(UTF_8);
        }
    }

    static void text(Out out, SplittableRandom random, long size, Zipf words) throws IOException {
        boolean newSentence = true;
        while (out.size < size) {
            long lineEnd = out.size + 60 + random.nextInt(14);
            while (true) {
                int rank = words.next(random), form = random.nextInt(1000), mark = random.nextInt(1000);
                if (form < 15) out.put(Integer.toString(random.nextInt(3000)));
                else if (form < 17) out.put(upper[rank]);
                else out.put(newSentence || form < 40 ? capital[rank] : lower[rank]);
                newSentence = mark < 55;
                if (newSentence) out.put(mark < 49 ? '.' : mark < 52 ? '?' : '!');
                else if (mark < 120) out.put(mark < 112 ? ',' : mark < 116 ? ';' : ':');
                else if (mark < 126) out.put("'s");
                else if (mark < 127) out.put("\u2026"); // not ASCII, and not a letter
                if (out.size >= lineEnd) break;
                out.put(mark >= 992 ? '-' : ' ');
            }
            out.put('\n');
        }
    }

    static void records(Out out, SplittableRandom random, long size) throws IOException {
        byte[] keyBytes = new byte[91];
        for (int c = '!', n = 0; c <= '~'; c++) if (c != '"' && c != '\'' && c != '`') keyBytes[n++] = (byte) c;
        byte[] hex = "0123456789ABCDEF".getBytes(UTF_8), line = new byte[100];
        line[10] = line[43] = ' ';
        line[99] = '\n';
        for (long row = 0; row < size / 100; row++) {
            for (int i = 0; i < 10; i++) line[i] = keyBytes[random.nextInt(keyBytes.length)];
            for (int i = 0; i < 32; i++) line[42 - i] = hex[i < 16 ? (int) (row >>> 4 * i) & 15 : 0];
            long filler = random.nextLong();
            for (int i = 0; i < 55; i++) line[44 + i] = hex[(int) (filler >>> (i & ~3)) & 15];
            out.put(line);
        }
    }

    static void events(Out out, SplittableRandom random, long size, Zipf users) throws IOException {
        String[] countries = "US US US IN IN CN CN BR DE GB FR JP MX ID NG CA ES IT KR SE".split(" ");
        String[] sections = {"/item/", "/news/", "/search/", "/static/img/", "/api/v1/orders/"};
        String[] statuses = "200 200 200 200 200 200 200 200 200 200 200 200 301 304 404 500".split(" ");
        out.put("time,user,country,url,status,bytes\n");
        for (long time = 1_700_000_000_000L; out.size < size; time += random.nextInt(50)) {
            long user = users.next(random) * 7_368_787L % 10_000_000; // one-to-one; hides the rank
            String url = sections[random.nextInt(sections.length)] + random.nextInt(1_000_000);
            if (random.nextInt(100) == 0) url = '"' + url + "?ids=" + random.nextInt(100) + ',' + random.nextInt(100) + '"';
            out.put(time + ",u" + user + ',' + countries[(int) (user % countries.length)] + ',' + url + ','
                    + statuses[random.nextInt(statuses.length)] + ',' + random.nextInt(256 << random.nextInt(12)) + '\n');
        }
    }

    static void tree(Path root, long total, int files) {
        SplittableRandom sizes = random(4, 0);
        double[] weights = new double[files];
        double sum = 0;
        for (int i = 0; i < files; i++) {
            double normal = StrictMath.sqrt(-2 * StrictMath.log(1 - sizes.nextDouble()))
                    * StrictMath.cos(2 * Math.PI * sizes.nextDouble());
            sum += weights[i] = StrictMath.exp(1.6 * normal);
        }
        double scale = total / sum;
        inParallel(files, i -> {
            SplittableRandom random = random(5, i);
            Path folder = root;
            for (int depth = random.nextInt(8) == 0 ? 2 : 3; depth > 0; depth--) folder = folder.resolve("d" + random.nextInt(12));
            int size = (int) Math.round(weights[i] * scale);
            ByteBuffer bytes = ByteBuffer.allocate(size + 8);
            while (bytes.position() < size) bytes.putLong(random.nextLong());
            try (OutputStream out = Files.newOutputStream(Files.createDirectories(folder).resolve("f" + i + ".bin"))) {
                out.write(bytes.array(), 0, size);
            }
        });
    }

    interface Generator { void write(Out out, SplittableRandom random, long size) throws IOException; }

    interface Task { void run(int index) throws IOException; }

    static void writeSet(Path dir, String set, String name, int stream, long total, Generator generator) throws IOException {
        Path folder = Files.createDirectories(dir.resolve(set));
        inParallel(FILES, i -> {
            try (Out out = new Out(folder.resolve(String.format(Locale.ROOT, name, i)))) {
                generator.write(out, random(stream, i), total / FILES);
            }
        });
    }

    static void inParallel(int count, Task task) {
        IntStream.range(0, count).parallel().forEach(i -> {
            try {
                task.run(i);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    static SplittableRandom random(int stream, int index) {
        return new SplittableRandom(new SplittableRandom(seed).nextLong() + ((long) stream << 32) + index).split();
    }

    static void fail(String message) {
        System.err.println(message);
        System.exit(2);
    }

    /** Ranks with weight 1 / (rank + 2)^exponent, looked up from a table of quantiles. */
    static final class Zipf {
        final double[] cumulative;
        final int[] guide = new int[1 << 20];

        Zipf(int ranks, double exponent) {
            cumulative = new double[ranks];
            double sum = 0;
            for (int i = 0; i < ranks; i++) cumulative[i] = sum += StrictMath.pow(i + 2, -exponent);
            for (int i = 0; i < ranks; i++) cumulative[i] /= sum;
            for (int i = 0, rank = 0; i < guide.length; guide[i++] = rank) {
                while (cumulative[rank] < (double) i / guide.length) rank++;
            }
        }

        int next(SplittableRandom random) {
            double u = random.nextDouble();
            int rank = guide[(int) (u * guide.length)];
            while (cumulative[rank] < u) rank++;
            return rank;
        }
    }

    /** A buffered file that takes no locks and counts its bytes. */
    static final class Out implements AutoCloseable {
        final OutputStream file;
        final byte[] buffer = new byte[1 << 16];
        int used;
        long size;

        Out(Path path) throws IOException { file = Files.newOutputStream(path); }

        void put(String text) throws IOException { put(text.getBytes(UTF_8)); }

        void put(char ascii) throws IOException {
            if (used == buffer.length) flush();
            buffer[used++] = (byte) ascii;
            size++;
        }

        void put(byte[] bytes) throws IOException {
            if (used + bytes.length > buffer.length) flush();
            System.arraycopy(bytes, 0, buffer, used, bytes.length);
            used += bytes.length;
            size += bytes.length;
        }

        void flush() throws IOException {
            file.write(buffer, 0, used);
            used = 0;
        }

        @Override public void close() throws IOException {
            try (file) { flush(); }
        }
    }
}
