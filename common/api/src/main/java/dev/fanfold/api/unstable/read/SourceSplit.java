package dev.fanfold.api.unstable.read;

import dev.fanfold.api.InputFile;
import dev.fanfold.api.Split;
import java.io.IOException;
import java.io.InputStream;

/** A source's lines between two boundaries. */
public interface SourceSplit extends Split {
    Source source();

    @Override
    default InputFile file() {
        return source().file();
    }

    @Override
    default boolean isFirst() {
        return start() == source().start();
    }

    @Override
    default InputStream open() throws IOException {
        return source().open(start(), end());
    }

    @Override
    default InputStream openFile() throws IOException {
        return source().open(source().start(), source().end());
    }
}
