package dev.fanfold.jobs.groupby;

import java.math.BigDecimal;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Spares the shuffle of {@code --top} the groups that one task has already seen enough better ones than. */
final class Cutoff {
    /** Past this many, holding the best values would take too much memory, and every group is let through. */
    private static final long MAX_HELD = 50_000;

    private final PriorityQueue<BigDecimal> best = new PriorityQueue<>();
    private final long count;

    Cutoff(long count) {
        this.count = count;
    }

    /** Takes groups in key order, so that of two equal ones the earlier is the better. */
    boolean admits(@Nullable BigDecimal value) {
        if (best.size() == count) {
            if (value == null || value.compareTo(best.element()) <= 0) {
                return false;
            }
            best.remove();
        }
        if (value != null && count <= MAX_HELD) {
            best.add(value);
        }
        return true;
    }
}
