package dev.fanfold.api;

/** A job's own choices on how it is run. Each method returns this object. */
public interface Settings {
    /** Starts each part, or the whole result on standard output, with a line. */
    Settings header(String line);

    /** Sets the number of reducers for runs without {@code --reducers}. */
    Settings defaultReducers(int count);

    /** Gives each map task this many lines of one file. The files must not be compressed. */
    Settings linesPerTask(int count);

    /** Says that tasks act on the world, so that they get no backup attempts and no timeout unless asked for. */
    Settings sideEffects();

    /** Reads files under hidden names too, as {@code --hidden} does. */
    Settings includeHidden();
}
