package dev.fanfold.table.value;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code NAME=value} folders by which Hive, Spark and DuckDB keep a column in a file's path. */
public final class HiveFolders {
    private static final Text NULL = Text.of("__HIVE_DEFAULT_PARTITION__");

    /** DuckDB's name for no value, which a text must therefore not be written as. */
    private static final Text OTHER_NULL = Text.of("NULL");

    private static final String ESCAPED = "\"#%'*/:=?\\{[]^";

    private HiveFolders() {}

    /** Appends a folder's name up to its value. It starts with no character that would hide it. */
    public static void appendName(String name, TextBuilder out) {
        append(Text.of(name), name.startsWith("."), out);
        out.appendByte('=');
    }

    /** Appends the rest of a folder's name, and its slash. */
    public static void appendValue(@Nullable Text value, TextBuilder out) {
        if (value == null) {
            out.append(NULL);
        } else {
            append(value, value.equals(NULL) || value.equals(OTHER_NULL), out);
        }
        out.appendByte('/');
    }

    /** Returns the values in a file's path by their names. Of two folders with one name, the inner wins. */
    public static Map<String, @Nullable Text> parse(Text path) {
        Map<String, @Nullable Text> columns = new LinkedHashMap<>();
        for (int start = 0, slash; (slash = path.indexOf((byte) '/', start)) >= 0; start = slash + 1) {
            int equals = path.indexOf((byte) '=', start);
            if (equals > start && equals < slash) {
                Text value = new Text().set(path, equals + 1, slash);
                boolean none = value.equals(NULL) || value.equals(OTHER_NULL);
                columns.put(decode(new Text().set(path, start, equals)), none ? null : Text.of(decode(value)));
            }
        }
        return columns;
    }

    private static void append(Text text, boolean escapeFirst, TextBuilder out) {
        for (int i = 0; i < text.length(); i++) {
            byte next = text.byteAt(i);
            if ((next >= 0 && next < ' ') || next == 0x7F || ESCAPED.indexOf(next) >= 0 || (i == 0 && escapeFirst)) {
                out.appendByte('%').append(HexFormat.of().withUpperCase().toHexDigits(next));
            } else {
                out.appendByte(next);
            }
        }
    }

    private static String decode(Text text) {
        TextBuilder out = new TextBuilder();
        for (int i = 0; i < text.length(); i++) {
            if (text.byteAt(i) == '%'
                    && i + 2 < text.length()
                    && HexFormat.isHexDigit(text.byteAt(i + 1))
                    && HexFormat.isHexDigit(text.byteAt(i + 2))) {
                out.appendByte(
                        HexFormat.fromHexDigit(text.byteAt(++i)) << 4 | HexFormat.fromHexDigit(text.byteAt(++i)));
            } else {
                out.appendByte(text.byteAt(i));
            }
        }
        return out.toString();
    }
}
