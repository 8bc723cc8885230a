package dev.fanfold.jobs.join;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Cursor;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Pairs;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.table.batch.Batch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds partners for a right side of any size. The left side's keys and places are shuffled with the right rows, and each
 * match is sent to the task that reads its left row, in the order of those. Left rows never cross a shuffle.
 *
 * <p>If the survey finds the right side light after all, those stages pass over their input.
 */
final class ShuffledPartners implements Partners {
    private final Plan plan;
    private final Sides sides;
    private final HeldPartners held;
    private final Supplier<Cursor<Text, Text>> sent;
    private final TextBuilder place = new TextBuilder();
    private @Nullable Boolean heavy;
    private @Nullable Cursor<Text, Text> matches;
    private @Nullable Batch batch;
    private boolean hasMatch;
    private boolean taken;

    ShuffledPartners(Plan plan, Sides sides) {
        this.plan = plan;
        this.sides = sides;
        held = new HeldPartners(plan, sides);
        Mapper<Batch, PairEmitter<Text, Text>> rightRows = sides.rightRows();
        // This is the pass that reports on the right side's rows, so it reads them all even if they are light.
        Pairs<Text, Text> right = sides.right().batches().map(Codec.TEXT, Codec.TEXT, (rows, out) -> {
            rightRows.map(rows, isHeavy() ? out : (key, row) -> {});
        });
        sent = Hooks.of(plan)
                .sendToLastStage(sides.left()
                        .batchesAgain()
                        .map(Codec.TEXT, Codec.TEXT, new LeftPlaces())
                        .join(sides.isAnti() ? right.combine((first, later) -> first) : right)
                        .map(Codec.TEXT, Codec.TEXT, (match, out) -> out.emit(match.left(), match.right()))
                        .partitionBy((key, tasks) -> (int) OrderedLongs.read(key, 0)));
    }

    @Override
    public void start(Batch left, JoinKeys keys) {
        batch = left;
        if (!isHeavy()) {
            held.start(left, keys);
        } else if (matches == null) {
            matches = sent.get();
            hasMatch = matches.next();
        }
    }

    @Override
    public void seek(int row) {
        if (matches == null) {
            held.seek(row);
        } else {
            placeOf(requireNonNull(batch), row);
        }
    }

    /** Passes over the matches of rows that only this pass has found bad. */
    @Override
    public @Nullable Text next() {
        if (matches == null) {
            return held.next();
        }
        int order = -1;
        for (hasMatch = taken ? matches.next() : hasMatch;
                hasMatch && (order = matches.key().compareTo(place.text())) < 0; ) {
            hasMatch = matches.next();
        }
        taken = hasMatch && order == 0;
        return taken ? matches.value() : null;
    }

    private boolean isHeavy() {
        if (heavy == null) {
            heavy = sides.isRightHeavy();
        }
        return heavy;
    }

    private Text placeOf(Batch rows, int row) {
        OrderedLongs.append(plan.task().index(), place.clear());
        OrderedLongs.append(plan.task().file().ordinal(), place);
        return OrderedLongs.append(rows.offset(row), place).text();
    }

    private final class LeftPlaces implements Mapper<Batch, PairEmitter<Text, Text>> {
        private @Nullable JoinKeys keys;

        @Override
        public void map(Batch rows, PairEmitter<Text, Text> out) {
            if (!isHeavy()) {
                rows.skipRest();
                return;
            }
            keys = keys != null ? keys : sides.keys();
            keys.start(rows);
            for (int row = 0; row < rows.size(); row++) {
                Text key = keys.of(row);
                if (key != null) {
                    out.emit(key, placeOf(rows, row));
                }
            }
        }
    }
}
