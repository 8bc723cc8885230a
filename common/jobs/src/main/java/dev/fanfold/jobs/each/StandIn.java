package dev.fanfold.jobs.each;

import dev.fanfold.api.InputFile;
import dev.fanfold.api.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The copy that a command gets of a file on another machine. It lies at the file's own path below a folder with a random
 * name, and should make no difference to the result.
 */
final class StandIn {
    private final Path copy;
    private final Path root;
    private final FileTime modified;

    private StandIn(Path copy, Path root) throws IOException {
        this.copy = copy;
        this.root = root;
        modified = Files.getLastModifiedTime(copy);
    }

    /** Returns null if a command gets the file itself, or if that has no path of its own. */
    static @Nullable StandIn of(InputFile file) throws IOException {
        Path copy = file.localPath();
        String own = String.valueOf(file.location().getPath());
        if (own.equals(copy.toString())
                || !"file".equals(file.location().getScheme())
                || file.location().getFragment() != null) {
            return null;
        }
        int depth = copy.getNameCount()
                - (int) Arrays.stream(own.split("/", -1))
                        .filter(name -> !name.isEmpty())
                        .count();
        return depth <= 0 ? null : new StandIn(copy, copy.getRoot().resolve(copy.subpath(0, depth)));
    }

    /** Returns what the command has done to the copy or beside it, which would be lost; or null. */
    @Nullable
    String lostChange() throws IOException {
        if (!Files.exists(copy) || !Files.getLastModifiedTime(copy).equals(modified)) {
            return "changed its copy of the file";
        }
        try (Stream<Path> tree = Files.walk(root)) {
            return tree.filter(path ->
                            !Files.isDirectory(path) && !path.normalize().equals(copy.normalize()))
                    .map(path -> "wrote " + path.getFileName() + " beside its copy of the file")
                    .findFirst()
                    .orElse(null);
        }
    }

    /** Returns a command's output with the file's own path wherever it has the copy's, as long as it is text. */
    InputStream withOwnPaths(InputStream printed) {
        return new Without(Subject.textOf(Subject.bytesOf(root) + "/"), printed);
    }

    /** Leaves only the last slash of a path. From the first control byte on it changes nothing, since lengths may count there. */
    private static final class Without extends InputStream {
        private final Text path;
        private final InputStream in;
        private final byte[] buffer = new byte[64 << 10];
        private int start;
        private int end;
        private boolean ended;
        private boolean binary;

        Without(Text path, InputStream in) {
            this.path = path;
            this.in = in;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            fill();
            if (start == end) {
                return -1;
            }
            int last = ended || binary ? end : end - path.length() + 1;
            int count = 0;
            while (count < length && start < last) {
                byte next = buffer[start];
                binary |= next >= 0 && next < ' ' && "\t\n\r\033".indexOf(next) < 0;
                start += !binary && next == '/' && isAtPath() ? path.length() : 1;
                into[offset + count++] = next;
            }
            return count;
        }

        private boolean isAtPath() {
            return end - start >= path.length()
                    && Arrays.equals(
                            buffer,
                            start,
                            start + path.length(),
                            path.array(),
                            path.offset(),
                            path.offset() + path.length());
        }

        private void fill() throws IOException {
            System.arraycopy(buffer, start, buffer, 0, end - start);
            end -= start;
            start = 0;
            while (!ended && end < path.length()) {
                int count = in.read(buffer, end, buffer.length - end);
                ended = count < 0;
                end += Math.max(0, count);
            }
        }
    }
}
