import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code MakeShape SHAPE FROM TO}: rewrites each line of one of MakeData's sets, keeping each file within its size. */
public class MakeShape {
    private static final String EVENT_HEADER = "time,user,country,url,status,bytes";
    private static final String PREFIX = "/var/spool/collector/region-europe-west/cluster-0042/tenant-00001729/session-";
    private static final int NOTES = 20;

    /** Turns a line into another. {@code serial} differs for every line of the set. */
    private interface Shape {
        String rewrite(String line, long serial, SplittableRandom random);
    }

    public static void main(String[] args) throws IOException {
        List<Path> files;
        try (Stream<Path> listing = Files.list(Path.of(args[1]))) {
            files = listing.sorted().toList();
        }
        Shape shape = shape(args[0]);
        IntStream.range(0, files.size()).parallel().forEach(index -> {
            try {
                rewriteFile(args[0], shape, files, index, Path.of(args[2]));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static Shape shape(String name) {
        return switch (name) {
            case "text-cyrillic" -> (line, serial, random) -> cyrillic(line);
            case "text-hot" -> (line, serial, random) -> random.nextInt(10) == 0 ? line : "hot ".repeat(line.length() / 4);
            case "text-distinct" -> (line, serial, random) -> IntStream.range(0, 8)
                    .mapToObj(word -> letters(serial * 8 + word))
                    .collect(Collectors.joining(" "));
            case "records-prefixed" -> (line, serial, random) -> PREFIX + line.substring(0, 10) + " " + serial;
            case "events-hot" -> (line, serial, random) -> random.nextInt(10) == 0 ? line : withUser(line, "u1");
            case "events-distinct" -> (line, serial, random) -> withUser(line, letters(serial));
            case "events-prefixed" -> (line, serial, random) -> withUser(line, PREFIX + user(line));
            case "events-urls" -> (line, serial, random) -> withUser(line, url(user(line)));
            case "events-wide" -> (line, serial, random) -> wide(line, random);
            case "events-jsonl" -> (line, serial, random) -> json(line);
            default -> throw new IllegalArgumentException("There is no shape " + name);
        };
    }

    private static void rewriteFile(String name, Shape shape, List<Path> files, int index, Path to) throws IOException {
        Path source = files.get(index);
        String fileName = source.getFileName().toString();
        Path target = to.resolve(name.equals("events-jsonl") ? fileName.replace(".csv", ".jsonl") : fileName);
        SplittableRandom random = new SplittableRandom(index);
        try (BufferedReader in = Files.newBufferedReader(source);
                OutputStream out = new BufferedOutputStream(Files.newOutputStream(target), 1 << 16)) {
            long room = Files.size(source);
            long serial = index;
            for (String line; room > 0 && (line = in.readLine()) != null; serial += files.size()) {
                String text = line.equals(EVENT_HEADER) ? header(name) : shape.rewrite(line, serial, random) + "\n";
                byte[] bytes = text.getBytes(UTF_8);
                out.write(bytes);
                room -= bytes.length;
            }
        }
    }

    private static String header(String shape) {
        return switch (shape) {
            case "events-jsonl" -> "";
            case "events-wide" -> IntStream.range(0, NOTES)
                    .mapToObj(note -> "note" + note)
                    .collect(Collectors.joining(",", "time,", ",user,bytes\n"));
            default -> EVENT_HEADER + "\n";
        };
    }

    private static String cyrillic(String line) {
        char[] characters = line.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            if (characters[i] >= 'a' && characters[i] <= 'z') {
                characters[i] += '\u0430' - 'a';
            } else if (characters[i] >= 'A' && characters[i] <= 'Z') {
                characters[i] += '\u0410' - 'A';
            }
        }
        return new String(characters);
    }

    /** Returns a word of nine letters that no other number below 2^40 gives, in no order. */
    private static String letters(long number) {
        long scrambled = number * 0x9E3779B97F4A7C15L & ((1L << 40) - 1);
        char[] word = new char[9];
        for (int i = 0; i < word.length; i++, scrambled /= 26) {
            word[i] = (char) ('a' + scrambled % 26);
        }
        return new String(word);
    }

    private static String url(String user) {
        int id = Integer.parseInt(user.substring(1));
        return "https://www.site" + id % 500 + ".example/articles/" + (2000 + id % 27) + "/" + letters(id) + "?page=" + id % 7;
    }

    /** Every field is quoted, and some hold commas, quotes and line breaks. */
    private static String wide(String line, SplittableRandom random) {
        StringBuilder row = new StringBuilder("\"").append(line, 0, line.indexOf(','));
        for (int note = 0; note < NOTES; note++) {
            int kind = random.nextInt(100);
            row.append("\",\"").append(letters(random.nextInt(1000)), 0, 2 + random.nextInt(8));
            row.append(kind < 20 ? ", and more" : kind < 25 ? " \"\"so\"\"" : kind < 26 ? "\nsecond line" : "");
        }
        return row + "\",\"" + user(line) + "\",\"" + line.substring(line.lastIndexOf(',') + 1) + '"';
    }

    private static String json(String line) {
        String[] first = line.split(",", 4);
        int bytes = first[3].lastIndexOf(',');
        int status = first[3].lastIndexOf(',', bytes - 1);
        return "{\"time\":" + first[0] + ",\"user\":\"" + first[1] + "\",\"country\":\"" + first[2]
                + "\",\"request\":{\"url\":\"" + first[3].substring(0, status).replace("\"", "") + "\",\"status\":"
                + first[3].substring(status + 1, bytes) + "},\"bytes\":" + first[3].substring(bytes + 1) + "}";
    }

    private static String user(String line) {
        int start = line.indexOf(',') + 1;
        return line.substring(start, line.indexOf(',', start));
    }

    private static String withUser(String line, String user) {
        int start = line.indexOf(',') + 1;
        return line.substring(0, start) + user + line.substring(line.indexOf(',', start));
    }
}
