package dev.fanfold.jobs.each;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.InputFile;
import dev.fanfold.api.Split;
import dev.fanfold.api.Text;
import dev.fanfold.jobs.command.Feed;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A line of {@code --args}.
 *
 * @param number among the lines that are not blank, from 1
 * @param repeat how many lines before it are the same
 */
record ArgumentLine(
        String line, long number, int repeat, @Nullable Pattern separator) implements Subject {
    /** Escaped, it must fit the 128 KiB that Linux allows one argument. */
    private static final int MAX_BYTES = 30_000;

    /** Returns a split's arguments. It reads the lines before them too, to number them. */
    static List<ArgumentLine> allIn(Split split, @Nullable Pattern separator) throws IOException {
        List<String> own = new ArrayList<>();
        read(split.open(), split, own::add);
        Map<String, Integer> seen = new HashMap<>();
        own.forEach(line -> seen.put(line, 0));
        long[] number = {0};
        if (!split.isFirst() && !own.isEmpty()) {
            long mark = markBytes(split);
            read(
                    BoundedInputStream.builder()
                            .setInputStream(split.openFile())
                            .setMaxCount(split.start() - mark)
                            .get(),
                    split,
                    line -> {
                        number[0]++;
                        seen.computeIfPresent(line, (same, count) -> count + 1);
                    });
        }
        List<ArgumentLine> arguments = new ArrayList<>();
        for (String line : own) {
            arguments.add(new ArgumentLine(line, ++number[0], seen.merge(line, 1, Integer::sum) - 1, separator));
        }
        return arguments;
    }

    /** Counts the lines of a plain file that are not blank. It refuses none, since that is for the task that has them. */
    static long countIn(InputFile list) throws IOException {
        long count = 0;
        boolean blank = true;
        byte[] block = new byte[64 << 10];
        try (InputStream in = list.open()) {
            for (int length; (length = in.read(block)) >= 0; ) {
                for (int i = 0; i < length; i++) {
                    if (block[i] == '\n' || block[i] == '\r') {
                        blank = true;
                    } else if (blank && !Character.isWhitespace(block[i] & 0xFF)) {
                        blank = false;
                        count++;
                    }
                }
            }
        }
        return count;
    }

    /** Offsets count a byte order mark, which is no part of the first line. */
    private static long markBytes(Split split) throws IOException {
        try (InputStream stored = split.file().open()) {
            byte[] mark = "\uFEFF".getBytes(UTF_8);
            return Arrays.equals(stored.readNBytes(mark.length), mark) ? mark.length : 0;
        }
    }

    private static void read(InputStream bytes, Split split, Consumer<String> arguments) throws IOException {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(bytes, ISO_8859_1))) {
            for (String line; (line = lines.readLine()) != null; ) {
                if (line.length() > MAX_BYTES || line.indexOf('\0') >= 0) {
                    throw new BadInputException(
                            split.file().name() + " has a line with a NUL byte or of over " + MAX_BYTES
                                    + " bytes, which no command can take as an argument. --args wants one on each line.");
                }
                if (!line.isBlank()) {
                    arguments.accept(line);
                }
            }
        }
    }

    @Override
    public Text name() {
        return Subject.textOf(line);
    }

    @Override
    public @Nullable InputFile file() {
        return null;
    }

    @Override
    public String identity() {
        return repeat + " " + line;
    }

    @Override
    public @Nullable String value(int column) {
        if (column == 0 || separator == null) {
            return line;
        }
        String[] columns = separator.split(line, -1);
        return column <= columns.length ? columns[column - 1] : null;
    }

    @Override
    public String relativePath() {
        return Subject.confined(line);
    }

    @Override
    public Feed feed(boolean named) {
        return new Feed(name().toString(), Map.of(), null);
    }
}
