package dev.fanfold.engine.flow;

import dev.fanfold.api.Settings;
import dev.fanfold.api.UsageException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a job has chosen through {@link Settings}. A count of 0 is no choice. */
public final class JobSettings implements Settings {
    private final List<String> notes = new ArrayList<>();
    private @Nullable String lastStageName;
    private boolean keepsHalfOfMemory;
    private boolean hasUnits;
    private boolean takesAnyOrder;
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

    void nameLastStage(String name) {
        lastStageName = name;
    }

    public @Nullable String lastStageName() {
        return lastStageName;
    }

    void note(String line) {
        notes.add(line);
    }

    public List<String> notes() {
        return notes;
    }

    void keepHalfOfMemory() {
        keepsHalfOfMemory = true;
    }

    /** Returns how much of a task's budget its shuffle may take. */
    public long shuffleBytes(long budgetBytes) {
        return keepsHalfOfMemory ? budgetBytes / 2 : budgetBytes;
    }

    void useUnits() {
        hasUnits = true;
        sideEffects = true;
    }

    /** Returns whether the job keeps its work unit by unit, and not task by task. */
    public boolean hasUnits() {
        return hasUnits;
    }

    void allowAnyOrder() {
        takesAnyOrder = true;
    }

    public boolean takesAnyOrder() {
        return takesAnyOrder;
    }
}
