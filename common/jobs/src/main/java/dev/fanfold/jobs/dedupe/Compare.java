package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.RadixSort;
import java.util.Arrays;

/** Brings the cards of each link's two records together, once however many bands have linked them. */
abstract class Compare extends RangeStep {
    private final Card leaderCard = new Card();
    private final Card memberCard = new Card();
    private final Text leaderBytes = new Text();

    /** For each member, one more than the leader that it was last compared with. */
    private final long[] lastLeaders = new long[Places.RANGE];

    /** Leaders and members in turn. A record has at most one link for each band, which bounds them. */
    private long[] links = {};

    private long[] spare = {};
    private int end;
    private boolean sorted;

    abstract void compare(long leader, Card leaders, long member, Card members, PairEmitter<Long, Text> out);

    @Override
    final void accept(int kind, Text value, PairEmitter<Long, Text> out) {
        if (kind == Places.LINKS) {
            addLinks(value);
        } else if (kind == Places.LEADER) {
            leaderCard.set(leaderBytes.set(value, OrderedLongs.sizeAt(value, 0), value.length()));
            compareMembers(OrderedLongs.read(value, 0), out);
        }
    }

    @Override
    final void endRange(PairEmitter<Long, Text> out) {
        if (sorted) {
            Arrays.fill(lastLeaders, 0);
        }
        end = 0;
        sorted = false;
    }

    private void addLinks(Text block) {
        if (end + Blocks.longsIn(block) > links.length) {
            links = Arrays.copyOf(links, 2 * (end + Blocks.longsIn(block)));
            spare = new long[links.length];
        }
        for (int i = 0; i < Blocks.longsIn(block); i++) {
            links[end++] = Blocks.longAt(block, i);
        }
    }

    private void compareMembers(long leader, PairEmitter<Long, Text> out) {
        if (!sorted) {
            new RadixSort(links, spare).sort(0, end / 2);
            sorted = true;
        }
        for (int at = 2 * countBelow(leader); at < end && links[at] == leader; at += 2) {
            long member = links[at + 1];
            if (lastLeaders[Places.indexInRange(member)] != leader + 1) {
                lastLeaders[Places.indexInRange(member)] = leader + 1;
                compare(leader, leaderCard, member, memberCard.set(cards.get(member)), out);
            }
        }
    }

    private int countBelow(long leader) {
        int low = 0;
        for (int high = end / 2; low < high; ) {
            int middle = (low + high) >>> 1;
            if (links[2 * middle] < leader) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
