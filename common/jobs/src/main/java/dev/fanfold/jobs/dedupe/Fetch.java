package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.Hooks;

/** Sends each leader's card once to each range that has asked for it, so that a leader of millions is no one task's burden. */
final class Fetch extends RangeStep {
    private final SortedTuples requests;
    private final TextBuilder value = new TextBuilder();

    Fetch(Hooks hooks) {
        requests = new SortedTuples(2, hooks);
    }

    @Override
    void accept(int kind, Text block, PairEmitter<Long, Text> out) {
        if (kind == Places.REQUESTS) {
            requests.add(block);
        }
    }

    @Override
    void endRange(PairEmitter<Long, Text> out) {
        long[] last = {-1};
        requests.drain((request, leader, unused) -> {
            if (request != last[0]) {
                OrderedLongs.append(leader, value.clear()).append(cards.get(leader));
                out.emit(Places.key(request, Places.LEADER), value.text());
                last[0] = request;
            }
        });
    }
}
