package dev.fanfold.cli.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the import statements of Python source, which need not be valid, without running Python. */
final class PythonImports {
    private static final Pattern CODING =
            Pattern.compile("(?:[ \t\f]*(?:#.*)?\r?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\\w.]+)", Pattern.UNIX_LINES);
    private static final Pattern STATEMENT = Pattern.compile(
            "(?:\\bfrom\\b([\\w. \t]+?))?\\bimport\\b[ \t]*(?:\\(([^)]*)|([^;\n]*))", Pattern.UNICODE_CHARACTER_CLASS);

    private PythonImports() {}

    /** Returns the dotted names that are imported, as {@code a.b} for {@code from a import b}, but no relative ones. */
    static List<String> in(byte[] source) {
        List<String> names = new ArrayList<>();
        Matcher statement = STATEMENT.matcher(code(new String(source, charset(source))));
        while (statement.find()) {
            String from = statement.group(1) == null ? "" : statement.group(1) + ".";
            String items = statement.group(statement.group(2) == null ? 3 : 2);
            for (String item : items.split(",", -1)) {
                String name = (from + item.split("\\sas\\s", 2)[0]).replaceAll("\\s", "");
                if (!item.isBlank() && !name.startsWith(".")) {
                    names.add(name);
                }
            }
        }
        return names;
    }

    private static Charset charset(byte[] source) {
        Matcher coding = CODING.matcher(new String(source, 0, Math.min(source.length, 1024), ISO_8859_1));
        try {
            return coding.lookingAt() ? Charset.forName(coding.group(1)) : UTF_8;
        } catch (IllegalArgumentException unknownToJava) {
            // Python's "latin-1" is one such name, and in all of them the ASCII of a statement stays as it is.
            return coding.group(1).startsWith("utf") ? UTF_8 : ISO_8859_1;
        }
    }

    /** Returns the text without comments and the contents of strings, and with continued lines joined. */
    private static String code(String source) {
        String text = source.replace("\r\n", "\n").replace('\r', '\n');
        StringBuilder code = new StringBuilder();
        int at = 0;
        while (at < text.length()) {
            char next = text.charAt(at);
            if (next == '#') {
                int end = text.indexOf('\n', at);
                at = end < 0 ? text.length() : end;
            } else if (next == '"' || next == '\'') {
                code.append('"');
                at = endOfString(text, at);
            } else if (text.startsWith("\\\n", at)) {
                code.append(' ');
                at += 2;
            } else {
                code.append(next);
                at++;
            }
        }
        return code.toString();
    }

    private static int endOfString(String text, int start) {
        String single = text.substring(start, start + 1);
        String quote = text.startsWith(single.repeat(3), start) ? single.repeat(3) : single;
        int at = start + quote.length();
        while (at < text.length() && !text.startsWith(quote, at)) {
            if (quote.length() == 1 && text.charAt(at) == '\n') {
                return at;
            }
            at += text.charAt(at) == '\\' ? 2 : 1;
        }
        return at + quote.length();
    }
}
