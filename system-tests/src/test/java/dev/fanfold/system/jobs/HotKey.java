package dev.fanfold.system.jobs;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Job;
import dev.fanfold.api.Plan;

/** For a line that holds N, shuffles the numbers from 1 to N under one key with no combiner, and sums them. */
public final class HotKey implements Job {
    @Override
    public void define(Plan plan) {
        plan.lines()
                .map(Codec.STRING, Codec.LONG, (line, out) -> {
                    for (long value = Long.parseLong(line); value > 0; value--) {
                        out.emit("sum", value);
                    }
                })
                .reduce(Codec.LONG, (key, values) -> {
                    long sum = 0;
                    for (long value : values) {
                        sum += value;
                    }
                    return sum;
                })
                .write();
    }
}
