package dev.fanfold.jobs.each;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fanfold.api.InputFile;
import dev.fanfold.api.Text;
import dev.fanfold.jobs.command.Feed;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one run of the command is for. Its strings have one character for each byte, since a name need not be text. */
interface Subject {
    static String bytesOf(Text text) {
        return new String(text.array(), text.offset(), text.length(), ISO_8859_1);
    }

    static Text textOf(String bytes) {
        return Text.of(bytes.getBytes(ISO_8859_1));
    }

    /** Only a URI keeps every byte of a name, whatever the locale. */
    static String bytesOf(Path path) {
        String bytes = URLDecoder.decode(path.toUri().getRawPath().replace("+", "%2B"), ISO_8859_1);
        return bytes.endsWith("/") ? bytes.substring(0, bytes.length() - 1) : bytes;
    }

    /** Returns what tags and messages call it. */
    Text name();

    @Nullable
    InputFile file();

    /** Returns what, beside its file, tells it from every other subject of the job. */
    String identity();

    long number();

    /** Returns what {@code {}} or a column stands for, or null if it has no such column. */
    @Nullable
    String value(int column) throws IOException;

    /** Returns a path that leads nowhere above where it starts. */
    String relativePath();

    Feed feed(boolean named);

    /** Returns a path without a scheme, a root, and all up to its last {@code ..}. */
    static String confined(String path) {
        List<String> names = new ArrayList<>();
        for (String name : path.replaceFirst("^\\w+://", "").split("/", -1)) {
            if (name.equals("..")) {
                names.clear();
            } else if (!name.isEmpty() && !name.equals(".")) {
                names.add(name);
            }
        }
        return String.join("/", names);
    }
}
