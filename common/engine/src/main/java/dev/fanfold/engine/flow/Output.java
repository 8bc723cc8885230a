package dev.fanfold.engine.flow;

import dev.fanfold.api.TextBuilder;

/** Takes a part's records. */
public interface Output {
    /** Returns the buffer to append the next record to. */
    TextBuilder buffer();

    /** Ends what was appended as a line. */
    void endLine();

    /** Ends what was appended, adding nothing. */
    void endRaw();
}
