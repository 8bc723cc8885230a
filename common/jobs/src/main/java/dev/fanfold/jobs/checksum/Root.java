package dev.fanfold.jobs.checksum;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fanfold.api.InputFile;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.UsageException;
import java.net.URI;
import java.net.URLDecoder;
import org.jspecify.annotations.Nullable;

/** The directory that {@code --root} makes names relative to. Paths are compared as written, without following links. */
final class Root {
    private final Plan plan;
    private final String typed;
    private @Nullable String prefix;

    Root(Plan plan, String typed) {
        this.plan = plan;
        this.typed = typed.endsWith("/") ? typed : typed + '/';
    }

    /** Returns an input's path below the root, and refuses the job if it lies elsewhere. */
    Text nameOfInput(InputFile file) {
        Text name = nameOf(file);
        if (name == null) {
            throw new UsageException("The input " + file.name() + " does not lie below --root " + typed + ".");
        }
        return name;
    }

    /** Returns a file's path below the root, or null if it lies elsewhere. */
    @Nullable
    Text nameOf(InputFile file) {
        if (prefix == null) {
            prefix = comparable(plan.task().resolve(Text.of(typed)).location());
        }
        String path = comparable(file.location());
        return path.startsWith(prefix) ? Text.of(path.substring(prefix.length()).getBytes(ISO_8859_1)) : null;
    }

    /** Returns the file that a name in a list means. */
    InputFile resolve(Text name) {
        boolean absolute = name.byteAt(0) == '/';
        return plan.task()
                .resolve(
                        absolute
                                ? name
                                : new TextBuilder()
                                        .append(typed)
                                        .append(name)
                                        .text()
                                        .copy());
    }

    /** Returns a location without dots and escapes, with one character to a byte. */
    private static String comparable(URI location) {
        URI normal = location.normalize();
        String path = normal.getRawPath();
        // The decoder is for forms, where a plus is a space.
        String decoded = path.indexOf('%') < 0 ? path : URLDecoder.decode(path.replace("+", "%2B"), ISO_8859_1);
        return normal.getRawAuthority() + ':' + decoded;
    }
}
