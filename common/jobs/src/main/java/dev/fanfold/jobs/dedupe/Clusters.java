package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.Cursor;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import java.io.IOException;

/** Joins linked records into clusters, as trees whose root is the first, and links every other record to its root. */
final class Clusters implements Mapper<Cursor<Long, Text>, PairEmitter<Long, Text>> {
    private static final int MEMORY_SHARE = 3;

    private final Plan plan;
    private final Links.Kind kind;

    Clusters(Plan plan, Links.Kind kind) {
        this.plan = plan;
        this.kind = kind;
    }

    @Override
    public void map(Cursor<Long, Text> blocks, PairEmitter<Long, Text> out) throws IOException {
        Hooks hooks = Hooks.of(plan);
        try (Parents parents = new Parents(plan.task(), hooks.memoryBytes() / MEMORY_SHARE)) {
            while (blocks.next()) {
                Text block = blocks.value();
                for (int i = 0; i < Blocks.longsIn(block); i += 2) {
                    long one = rootOf(Blocks.longAt(block, i), parents);
                    long other = rootOf(Blocks.longAt(block, i + 1), parents);
                    if (one != other) {
                        parents.set(Math.max(one, other), Math.min(one, other));
                    }
                }
            }
            Links links = kind.open(hooks, out);
            for (long range : parents.ranges()) {
                plan.task().keepAlive();
                for (long place = range; place < range + Places.RANGE && !Places.isReference(range); place++) {
                    if (parents.get(place) != place) {
                        links.add(rootOf(place, parents), place);
                    }
                }
            }
            links.finish();
        }
    }

    /** Halves the path as it goes, which keeps the trees flat. */
    private static long rootOf(long start, Parents parents) throws IOException {
        long place = start;
        for (long parent; (parent = parents.get(place)) != place; ) {
            long grandparent = parents.get(parent);
            if (grandparent == parent) {
                return parent;
            }
            parents.set(place, grandparent);
            place = grandparent;
        }
        return place;
    }
}
