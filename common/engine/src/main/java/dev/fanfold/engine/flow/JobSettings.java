package dev.fanfold.engine.flow;

import dev.fanfold.api.Settings;
import dev.fanfold.api.UsageException;
import org.jspecify.annotations.Nullable;

/** What a job has chosen through {@link Settings}. A count of 0 is no choice. */
public final class JobSettings implements Settings {
    private @Nullable String header;
    private int defaultReducers;
    private int linesPerTask;
    private boolean sideEffects;
    private boolean includeHidden;
    private boolean hadoopFileNames;

    @Override
    public Settings header(String line) {
        header = line;
        return this;
    }

    @Override
    public Settings defaultReducers(int count) {
        defaultReducers = positive(count, "reducers");
        return this;
    }

    @Override
    public Settings linesPerTask(int count) {
        linesPerTask = positive(count, "lines per task");
        return this;
    }

    @Override
    public Settings sideEffects() {
        sideEffects = true;
        return this;
    }

    @Override
    public Settings includeHidden() {
        includeHidden = true;
        return this;
    }

    void useHadoopFileNames() {
        hadoopFileNames = true;
    }

    public @Nullable String headerLine() {
        return header;
    }

    public int reducerCount() {
        return defaultReducers;
    }

    public int lineCountPerTask() {
        return linesPerTask;
    }

    public boolean hasSideEffects() {
        return sideEffects;
    }

    public boolean includesHidden() {
        return includeHidden;
    }

    public boolean usesHadoopFileNames() {
        return hadoopFileNames;
    }

    private static int positive(int count, String what) {
        if (count < 1) {
            throw new UsageException("The number of " + what + " must be at least 1, not " + count + ".");
        }
        return count;
    }
}
