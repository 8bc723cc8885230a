package dev.fanfold.table.read;

import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.table.write.OutputFormat;
import org.jspecify.annotations.Nullable;

/** What is known of the tables that Fanfold has written, and so need not be guessed. */
public final class OwnParts {
    private OwnParts() {}

    /** Returns the format that a part is named after, or null for any other file. */
    public static @Nullable OutputFormat formatOf(Text path) {
        String whole = path.toString();
        String name = whole.substring(whole.lastIndexOf('/') + 1);
        for (OutputFormat format : OutputFormat.values()) {
            if (name.startsWith("mr-out-") && name.contains(format.suffix())) {
                return format;
            }
        }
        return null;
    }

    /** Fills in the options that are not given: a part starts with its header, and quotes as RFC 4180 does. */
    public static Table withoutGuesses(Table options) {
        Table known = options.header() && options.headerLine() == 0 ? options.withHeaderLine(1) : options;
        known = known.quote() == Table.Quote.AUTO ? known.withQuote(Table.Quote.DOUBLE) : known;
        return known.escape() == null && known.quote() == Table.Quote.DOUBLE ? known.withEscape('"') : known;
    }
}
