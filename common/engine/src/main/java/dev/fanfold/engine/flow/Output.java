package dev.fanfold.engine.flow;

import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.write.Parts;

/** Takes what a task of the last stage writes. */
public interface Output {
    /** Returns the buffer to append the next record to. */
    TextBuilder buffer();

    /** Ends what was appended as a line. */
    void endLine();

    /** Ends what was appended, adding nothing. */
    void endRaw();

    /** Returns the way to write tables and folders. A task that has asked for it leaves no empty part of plain lines. */
    Parts parts();
}
