package dev.fanfold.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.api.TextFile;
import dev.fanfold.api.unstable.bytes.Utf8;
import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.api.unstable.read.Source;
import java.io.InputStream;

/** Reads each file as one string. */
public final class WholeFileFormat implements Format<TextFile> {
    @Override
    public Content content() {
        return Content.CHARACTERS;
    }

    @Override
    public boolean splittable() {
        return false;
    }

    @Override
    public long boundary(Source source, long position) {
        return source.end();
    }

    @Override
    public void read(Source source, long from, long to, Records<TextFile> records) throws Exception {
        byte[] bytes;
        try (InputStream in = source.open(from, to)) {
            bytes = in.readNBytes(source.maxRecordBytes());
            if (in.read() >= 0) {
                throw source.tooLong(from);
            }
        }
        int bad = Utf8.firstInvalid(bytes, 0, bytes.length);
        if (bad >= 0) {
            records.reject(from + bad, Utf8.describeInvalid(bytes[bad]));
        } else {
            records.accept(new TextFile(source.file().name().toString(), new String(bytes, UTF_8)), Records.NO_OFFSET);
        }
    }
}
