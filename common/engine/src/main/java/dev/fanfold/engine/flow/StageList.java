package dev.fanfold.engine.flow;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job's stages in running order. */
final class StageList {
    private final List<Stage> stages = new ArrayList<>();
    private final List<Integer> shared = new ArrayList<>();
    private final List<Integer> sentToLast = new ArrayList<>();

    List<Stage> all() {
        return stages;
    }

    /** Adds the stages of a shuffle that is no stage's origin, and returns the number of the one that writes it. */
    int addSide(Exchange<?, ?> exchange, boolean isShared) {
        int number = add(exchange.origin(), exchange);
        (isShared ? shared : sentToLast).add(number);
        return number;
    }

    void addLast(Origin origin) {
        add(origin, null);
    }

    @Nullable
    Stage receiverOf(Stage stage) {
        return sentToLast.contains(stage.number()) ? last() : stage.readerAmong(stages);
    }

    /** Pairs can be sent to the task of the last stage that reads their record, if it has the index of their own. */
    Stage cutAs(Stage stage) {
        boolean sameInput = stage.origin() instanceof Origin.FromFiles own
                && last().origin() instanceof Origin.FromFiles other
                && own.input().equals(other.input());
        return sameInput && !sentToLast.isEmpty() ? last() : stage;
    }

    private Stage last() {
        return stages.get(stages.size() - 1);
    }

    /** Adds a stage after those that it reads, and returns its number. */
    @SuppressWarnings("ReferenceEquality") // It is one shuffle only if it is one object.
    private int add(Origin origin, @Nullable Exchange<?, ?> writes) {
        for (Stage stage : stages) {
            if (writes != null && writes.runsOnce() && stage.shuffle() == writes) {
                return stage.number();
            }
        }
        List<Integer> reads = new ArrayList<>();
        if (origin instanceof Origin.FromShuffles from) {
            for (Exchange<?, ?> shuffle : from.shuffles()) {
                reads.add(add(shuffle.origin(), shuffle));
            }
        }
        List<Integer> sides = new ArrayList<>(shared);
        sides.addAll(writes == null ? sentToLast : List.of());
        stages.add(new Stage(stages.size() + 1, origin, reads, sides, writes));
        return stages.size();
    }
}
