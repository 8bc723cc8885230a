package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.Counter;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;

/** Where a step sends the records that it finds to belong to an earlier or smaller one, their leader. */
abstract class Links {
    private final Blocks blocks;

    private Links(Blocks blocks) {
        this.blocks = blocks;
    }

    /** Makes the links of one task. */
    @FunctionalInterface
    interface Kind {
        Links open(Hooks hooks, PairEmitter<Long, Text> out);
    }

    /** Sends each member's place to its range. */
    static Links toDrop(Hooks hooks, PairEmitter<Long, Text> out) {
        Blocks places = new Blocks(1, hooks, out);
        return new Links(places) {
            @Override
            void add(long leader, long member) {
                places.add(Places.key(member, Places.LINKS), member, 0);
            }
        };
    }

    /** Sends each link to its member's range, and asks the leader's range to send its card there. */
    static Links toCompare(Hooks hooks, PairEmitter<Long, Text> out) {
        Blocks pairs = new Blocks(2, hooks, out);
        return new Links(pairs) {
            private long lastLeader = -1;
            private long lastRange;

            @Override
            void add(long leader, long member) {
                pairs.add(Places.key(member, Places.LINKS), leader, member);
                long range = Places.rangeStart(member);
                if (leader != lastLeader || range != lastRange) {
                    pairs.add(Places.key(leader, Places.REQUESTS), range | Places.indexInRange(leader), leader);
                    lastLeader = leader;
                    lastRange = range;
                }
            }
        };
    }

    /** Counts the members whose leader is in the reference, and has the summary say so if there are none. */
    static Kind countingReference(Plan plan, Kind kind) {
        return (hooks, out) -> {
            Links links = kind.open(hooks, out);
            Counter matches = plan.counter("records dropped for --against");
            Counter hint = plan.counter("Hint: records that match --against");
            return new Links(links.blocks) {
                @Override
                void add(long leader, long member) {
                    if (Places.isReference(leader)) {
                        matches.increment();
                        hint.increment();
                    }
                    links.add(leader, member);
                }
            };
        };
    }

    abstract void add(long leader, long member);

    final void finish() {
        blocks.flush();
    }
}
