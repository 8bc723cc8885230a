package dev.fanfold.table.value;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.read.Source;
import java.util.List;
import java.util.StringJoiner;

/** The wording that the table formats share. */
public final class Messages {
    public static final String IF_MISSING = " If a file may lack it, add --sparse.";

    public static final String NO_QUOTES = " If quotes are plain text in this file, add --quote none.";

    private static final int MAX_QUOTED_CHARACTERS = 80;
    private static final int MAX_LISTED_NAMES = 50;

    private Messages() {}

    public static BadInputException failure(Source source, long offset, String cause) {
        return new BadInputException(source.place(offset) + ": " + cause);
    }

    public static BadInputException failure(Source source, String cause) {
        return new BadInputException(source.file().name() + ": " + cause);
    }

    /** Names a row of a Parquet file, whose offsets count rows. */
    public static String parquetRow(long offset) {
        return "row " + (offset + 1);
    }

    public static String quote(Text value) {
        return quote(new Text()
                .set(value, 0, Math.min(value.length(), 4 * MAX_QUOTED_CHARACTERS + 1))
                .toString());
    }

    /** Returns the start of a value in quotes, on one line, with nothing that a terminal would act on. */
    public static String quote(String value) {
        StringBuilder quoted = new StringBuilder("'");
        value.codePoints().limit(MAX_QUOTED_CHARACTERS).forEach(character -> {
            switch (character) {
                case '\n' -> quoted.append("\\n");
                case '\r' -> quoted.append("\\r");
                case '\t' -> quoted.append("\\t");
                default -> quoted.appendCodePoint(Character.isISOControl(character) ? '?' : character);
            }
        });
        boolean cut = value.codePointCount(0, value.length()) > MAX_QUOTED_CHARACTERS;
        return quoted.append(cut ? "...'" : "'").toString();
    }

    public static String list(List<String> names) {
        StringJoiner list = new StringJoiner(", ");
        names.stream().limit(MAX_LISTED_NAMES).forEach(name -> list.add(quote(name)));
        int more = names.size() - MAX_LISTED_NAMES;
        return more > 0 ? list + " and " + more + " more" : list.toString();
    }
}
