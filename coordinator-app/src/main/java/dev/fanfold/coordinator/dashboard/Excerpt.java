package dev.fanfold.coordinator.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.fanfold.api.unstable.TerminalCodes;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.scheduler.status.ResultPart;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.compression.Compressions;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * As much of a log or a result as a page shows.
 *
 * @param note says what was left out, if anything
 */
public record Excerpt(String text, String note) {
    static final int PREVIEW_LINES = 100;
    static final int PREVIEW_BYTES = 32 << 10;

    /** Returns the end of a log, where the cause of a failure usually is. */
    static Excerpt endOf(byte[] log, int maxLines) {
        List<String> lines = TerminalCodes.strip(new String(log, UTF_8)).lines().toList();
        String text = lines.stream().skip(Math.max(0, lines.size() - maxLines)).collect(joining("\n"));
        return new Excerpt(
                text,
                lines.size() > maxLines
                        ? "These are the last " + maxLines + " lines. The task's page has the rest."
                        : "");
    }

    static Excerpt startOf(ResultPart part, Storage storage) {
        if (part.name().endsWith(".parquet")) {
            return new Excerpt("", "This part is a Parquet file, which is not text. Download it to read it.");
        }
        try (ObjectReader reader = storage.open(part.location());
                InputStream stored = new BufferedInputStream(reader.read(0, reader.size()))) {
            if (reader.size() != part.bytes()) {
                return new Excerpt("", "This part has changed since the job wrote it.");
            }
            if (!part.name().endsWith(OutputSpec.Compression.GZIP.suffix())
                    && !part.name().endsWith(OutputSpec.Compression.ZSTD.suffix())) {
                return startOf(stored);
            }
            stored.mark(Compressions.HEAD_BYTES);
            byte[] head = stored.readNBytes(Compressions.HEAD_BYTES);
            stored.reset();
            try (InputStream content = Compressions.decompress(stored, head, head.length)) {
                return startOf(content);
            }
        } catch (IOException e) {
            return new Excerpt("", "This part cannot be read: " + LocalFiles.reason(e) + ".");
        }
    }

    private static Excerpt startOf(InputStream content) throws IOException {
        List<String> lines =
                new String(content.readNBytes(PREVIEW_BYTES), UTF_8).lines().toList();
        boolean cut = lines.size() > PREVIEW_LINES || content.read() >= 0;
        return new Excerpt(
                lines.stream().limit(PREVIEW_LINES).collect(joining("\n")),
                cut
                        ? "This is the start of the part. Download it for the rest."
                        : lines.isEmpty() ? "This part is empty." : "");
    }
}
