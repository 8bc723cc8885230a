package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.Cursor;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Text;

/** A step that takes one range after another, each with its cards at hand. */
abstract class RangeStep implements Mapper<Cursor<Long, Text>, PairEmitter<Long, Text>> {
    final Cards cards = new Cards();

    @Override
    public final void map(Cursor<Long, Text> pairs, PairEmitter<Long, Text> out) {
        long range = -1;
        while (pairs.next()) {
            long key = pairs.key();
            if (Places.isBucket(key)) {
                break;
            }
            if (Places.rangeStartOf(key) != range) {
                endRange(out);
                cards.clear();
                range = Places.rangeStartOf(key);
            }
            if (Places.kindOf(key) == Places.CARDS) {
                cards.receive(pairs.value());
            } else {
                accept(Places.kindOf(key), pairs.value(), out);
            }
        }
        endRange(out);
    }

    /** Takes the range's values in the order of their kinds. */
    abstract void accept(int kind, Text value, PairEmitter<Long, Text> out);

    abstract void endRange(PairEmitter<Long, Text> out);
}
