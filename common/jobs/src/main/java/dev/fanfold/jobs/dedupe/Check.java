package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.jobs.similarity.Sketches;
import org.jspecify.annotations.Nullable;

/** Passes on the links whose records are similar enough, by the range of the later one. */
final class Check extends Compare {
    private final Hooks hooks;
    private final double threshold;
    private @Nullable Blocks confirmed;

    Check(Hooks hooks, double threshold) {
        this.hooks = hooks;
        this.threshold = threshold;
    }

    @Override
    void compare(long leader, Card leaders, long member, Card members, PairEmitter<Long, Text> out) {
        if (Sketches.similarity(leaders.sketch(), members.sketch()) >= threshold) {
            confirmed = confirmed != null ? confirmed : new Blocks(2, hooks, out);
            confirmed.add(Places.key(Math.max(leader, member), Places.LINKS), leader, member);
        }
    }

    @Override
    public void finish(PairEmitter<Long, Text> out) {
        if (confirmed != null) {
            confirmed.flush();
        }
    }
}
