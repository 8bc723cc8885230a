package dev.fanfold.table.json;

import dev.fanfold.api.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The top-level fields that a file's lines turn out to have, whatever their names. */
public final class JsonFields {
    public static final int MAX_FIELDS = 10_000;

    private final Map<Text, JsonValues> byName = new HashMap<>();
    private final List<JsonValues> inBatch = new ArrayList<>();
    private long batch;
    private boolean overflowed;

    public JsonFields() {}

    /** Returns the fields that lines of the batch have. */
    public List<JsonValues> inBatch() {
        return inBatch;
    }

    /** Returns whether there were more than {@link #MAX_FIELDS}, so that some are missing. */
    public boolean hasOverflowed() {
        return overflowed;
    }

    void startBatch() {
        batch++;
        inBatch.clear();
    }

    /** Returns null past the limit. */
    @Nullable
    JsonValues named(Text name) {
        JsonValues field = byName.get(name);
        if (field == null && byName.size() < MAX_FIELDS) {
            field = new JsonValues(name.toString());
            byName.put(name.copy(), field);
        }
        overflowed |= field == null;
        return field;
    }

    /** Must come before a line's value is set. */
    void touch(JsonValues field) {
        if (field.seenIn != batch) {
            field.seenIn = batch;
            Arrays.fill(field.matches, JsonValues.ABSENT);
            inBatch.add(field);
        }
    }
}
