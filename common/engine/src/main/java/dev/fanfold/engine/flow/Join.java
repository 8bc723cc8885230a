package dev.fanfold.engine.flow;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Emitter;
import dev.fanfold.api.Flow;
import dev.fanfold.api.Joined;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.UsageException;
import dev.fanfold.engine.shuffle.Run;
import dev.fanfold.engine.shuffle.Spool;
import dev.fanfold.engine.task.TaskResources;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A merge join of two shuffles. The left side streams; one key's right values are spooled, on disk if need be. */
record Join<K, L, R>(JobDefinition job, Exchange<K, L> leftSide, Exchange<K, R> rightSide) {
    Join {
        // Keys are matched by their bytes, so two encodings would quietly match nothing.
        if (leftSide.keys().getClass() != rightSide.keys().getClass()) {
            throw new UsageException(
                    "The two sides of a join have different codecs for their keys. Give both the same.");
        }
    }

    Flow<Joined<K, L, R>> inner() {
        return flow(Function.identity(), null, rightSide.values()::format);
    }

    Flow<Joined<K, L, Optional<R>>> left() {
        return flow(
                Optional::of,
                Optional.empty(),
                (right, out) -> right.ifPresent(value -> rightSide.values().format(value, out)));
    }

    /** {@code absent} stands for the right side of a left pair with no partner; null drops such pairs. */
    private <W> Flow<Joined<K, L, W>> flow(
            Function<R, W> present, @Nullable W absent, BiConsumer<W, TextBuilder> formatRight) {
        BiConsumer<Joined<K, L, W>, TextBuilder> formatter = (match, out) -> {
            leftSide.keys().format(match.key(), out);
            leftSide.values().format(match.left(), out.append(' '));
            formatRight.accept(match.right(), out.append(' '));
        };
        Origin origin = new Origin.FromShuffles(List.of(leftSide, rightSide));
        return new Steps<>(job, origin, formatter, (io, out) -> run(io, present, absent, out));
    }

    private <W> void run(StageIo io, Function<R, W> present, @Nullable W absent, Emitter<Joined<K, L, W>> out) {
        TaskResources resources = io.resources();
        try (Run leftRun = io.readShuffle(0);
                Run rightRun = io.readShuffle(1);
                Spool partners = new Spool(resources, resources.memory().budgetBytes() / 4)) {
            GroupCursor<K, L> left = new GroupCursor<>(leftSide.cursor(io, leftRun));
            GroupCursor<K, R> right = new GroupCursor<>(rightSide.cursor(io, rightRun));
            Text nothing = new Text();
            for (boolean hasRight = right.next(); left.next(); partners.clear()) {
                while (hasRight && right.encodedKey().compareTo(left.encodedKey()) < 0) {
                    hasRight = right.next();
                }
                boolean matched = hasRight && right.encodedKey().equals(left.encodedKey());
                if (!matched && absent == null) {
                    continue;
                }
                while (matched && right.nextValue()) {
                    partners.put(nothing, rightRun.value());
                }
                K key = left.key();
                for (L value : left.values()) {
                    if (matched) {
                        partners.replay((unused, partner) -> out.emit(new Joined<>(
                                key, value, present.apply(rightSide.values().decode(partner)))));
                    } else {
                        out.emit(new Joined<>(key, value, requireNonNull(absent)));
                    }
                }
            }
        }
    }
}
