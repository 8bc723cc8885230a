package dev.fanfold.jobs.join;

import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.jobs.rows.RowIndex;
import dev.fanfold.table.batch.Batch;
import org.jspecify.annotations.Nullable;

/** Finds partners in a table of the whole right side, which the task builds when it meets its first row. */
final class HeldPartners implements Partners {
    private final Plan plan;
    private final Sides sides;
    private final TextBuilder keyBytes = new TextBuilder();
    private final Text key = new Text();
    private @Nullable RowIndex index;
    private int[] keyEnds = {0};
    private int[] found = {};
    private int next;

    HeldPartners(Plan plan, Sides sides) {
        this.plan = plan;
        this.sides = sides;
    }

    /** Looks up a whole batch in steps, so that the misses of the processor's cache overlap. */
    @Override
    public void start(Batch left, JoinKeys keys) {
        RowIndex rows = index();
        if (found.length < left.size()) {
            found = new int[2 * left.size()];
            keyEnds = new int[found.length + 1];
        }
        keyBytes.clear();
        for (int row = 0; row < left.size(); row++) {
            Text own = keys.of(row);
            found[row] = own == null ? 0 : rows.hash(own);
            keyEnds[row + 1] = (own == null ? keyBytes : keyBytes.append(own)).length();
        }
        rows.prefetch(found, left.size());
        for (int row = 0; row < left.size(); row++) {
            key.set(keyBytes.text(), keyEnds[row], keyEnds[row + 1]);
            found[row] = key.isEmpty() ? RowIndex.NONE : rows.first(key, found[row]);
        }
    }

    @Override
    public void seek(int row) {
        next = found[row];
    }

    @Override
    public @Nullable Text next() {
        if (next == RowIndex.NONE) {
            return null;
        }
        RowIndex rows = index();
        Text row = rows.row(next);
        next = rows.after(next);
        return row;
    }

    @Override
    public void finish() {
        if (plan.task().index() == 0) {
            index();
        }
    }

    /** Builds the table, unless that has been done. The first task reports on the right side's rows. */
    private RowIndex index() {
        if (index != null) {
            return index;
        }
        Hooks hooks = Hooks.of(plan);
        if (sides.isStoredLarge()) {
            throw hooks.wrongGuess("The right side is too large for each task to read.");
        }
        RowIndex rows = new RowIndex(sides.isAnti());
        Sides.RightRows mapper = sides.rightRows();
        sides.right().readAll(hooks.mayGuess() && plan.task().index() == 0, batch -> {
            mapper.map(batch, rows::add);
            if (hooks.mayGuess() && rows.bytes() > sides.lightBytes()) {
                throw hooks.wrongGuess("The right side is too large for a task's memory.");
            }
        });
        index = rows;
        return rows;
    }
}
